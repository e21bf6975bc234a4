import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.urls import reverse
from rich.console import Console
from rich.progress import Progress as Bar

from citystories import commands
from citystories.archive.fields import FIELDS
from citystories.archive.importing.licences import CHOICES
from citystories.archive.importing.pairing import files_without_row, rows_without_file
from citystories.archive.importing.runs import discard_import, import_now, report
from citystories.archive.models import Visibility
from citystories.jobs.registry import Progress

LINES_SHOWN = 50


class Command(commands.Command):
    help = "Import a catalogue with its files, or a folder or ZIP of files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", help="a spreadsheet, XML or JSON file; or a folder or ZIP")
        parser.add_argument("--collection", required=True, metavar="SLUG", help="made if new")
        parser.add_argument("--media", metavar="DIR", help="the folder or ZIP with the pictures")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="COLUMN=FIELD",
            help=f"instead of the guess; FIELD is one of {', '.join(FIELDS)}, none",
        )
        parser.add_argument(
            "--fetch-media",
            action="store_true",
            help="follow the URLs and IIIF services in records",
        )
        parser.add_argument(
            "--look-up-names",
            action="store_true",
            help="link people, places and events; this sends catalogue words to DBpedia",
        )
        parser.add_argument(
            "--licence",
            action="append",
            default=[],
            metavar="A,B",
            help=f"let in only new records with these rights: {', '.join(CHOICES)}",
        )
        parser.add_argument("--title", default="", help="of a new collection")
        parser.add_argument("--visibility", choices=Visibility.values, help="new ones are private")
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")
        parser.add_argument("--json", action="store_true", help="report as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        mapping = {}
        for pair in options["map"]:
            column, equals, field = pair.rpartition("=")
            if not equals:
                raise CommandError(f'--map takes COLUMN=FIELD, such as "Cote=identifier": {pair}')
            mapping[column] = field

        console = Console(stderr=True)
        with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("", total=None)

            def watch(step: Progress) -> None:
                bar.update(
                    task, description=step.note, completed=step.done, total=step.total or None
                )

            run = import_now(
                options["source"],
                slug=options["collection"],
                media=options["media"],
                title=options["title"],
                mapping=mapping,
                visibility=options["visibility"] or "",
                licences=[name for names in options["licence"] for name in names.split(",")],
                fetch_media=options["fetch_media"],
                look_up_names=options["look_up_names"],
                dry_run=options["dry_run"],
                watch=watch,
            )
        result = report(run)
        if result["duplicates"]:
            page = reverse("archive:duplicates", args=[run.slug])
            result["notes"].append(
                f"Files that look like another: {result['duplicates']}. See {page}"
            )
        if run.dry_run:
            discard_import(run)
        elif files_without_row(run).exists() and rows_without_file(run).exists():
            page = reverse("archive:import-pair", args=[run.pk])
            result["notes"].append(f"Pair the unmatched rows and files by hand at {page}")
        self.stdout.write(json.dumps(result) if options["json"] else as_text(result))


def _first(lines: list[str]) -> list[str]:
    more = len(lines) - LINES_SHOWN
    return [*lines[:LINES_SHOWN], f"... and {more} more; see --json."] if more > 0 else lines


def as_text(result: dict[str, Any]) -> str:
    problems = result["problems"]
    changes = [
        "{identifier}: {column}: {before!r} -> {after!r}".format(**change, **cell)
        for change in result["changes"]
        for cell in change["cells"]
    ]
    lines = _first(changes) + _first([problem["message"] for problem in problems])
    lines += result["notes"]
    if result["mapping"]:
        lines.append("Columns: " + ", ".join(f"{c}={f}" for c, f in result["mapping"].items()))
    lines.append(
        "{collection}: {created} created, {updated} updated, {unchanged} unchanged, "
        "{pictures} pictures added, {count} problems.".format(**result, count=len(problems))
    )
    if result["dry_run"]:
        lines.append("This was a dry run: nothing was changed.")
    return "\n".join(lines)
