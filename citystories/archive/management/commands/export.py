import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from citystories import commands
from citystories.archive.exports import EXPORTS, export_chunks
from citystories.archive.models import Collection


class Command(commands.Command):
    help = "Export a collection: its original columns, then what campaigns added."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--collection", required=True, metavar="SLUG")
        parser.add_argument("--format", choices=EXPORTS, help="default: as FILE ends, else csv")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: print it")

    def handle(self, *args: Any, **options: Any) -> None:
        collection = Collection.objects.filter(slug=options["collection"]).first()
        if collection is None:
            slugs = ", ".join(Collection.objects.order_by("slug").values_list("slug", flat=True))
            raise CommandError(
                f'There is no collection "{options["collection"]}". '
                + (f"Choose from: {slugs}." if slugs else "Import one first.")
            )
        output = options["output"]
        by_ending = {f".{export.ending}": name for name, export in EXPORTS.items()}
        file_format = options["format"] or by_ending.get(output and output.suffix.lower(), "csv")
        if file_format == "xlsx" and not output and sys.stdout.isatty():
            raise CommandError("A workbook cannot be printed. Give -o FILE.")
        chunks = export_chunks(collection, file_format)
        if output:
            write_file(chunks, output)
        elif file_format != "xlsx" and options.get("stdout"):
            for chunk in chunks:
                self.stdout.write(chunk.decode(), ending="")
        else:  # as bytes: UTF-8 whatever the terminal's locale
            sys.stdout.buffer.writelines(chunks)


def write_file(chunks: Iterable[bytes], path: Path) -> None:
    """An export that fails half-way leaves an earlier file of that name as it was."""
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            file.writelines(chunks)
        return
    if not path.parent.is_dir():
        raise CommandError(f"There is no folder {path.parent}. Make it first.")
    partial = path.with_name(f".{path.name}.part")
    try:
        with partial.open("wb") as file:
            file.writelines(chunks)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
