import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from citystories import commands
from citystories.archive.models import Item
from citystories.explore.search import search


class Command(commands.Command):
    help = "Find items by keyword, in all collections, private ones included."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("words", nargs="+", metavar="WORDS")
        parser.add_argument("--limit", type=int, default=20, metavar="N")
        parser.add_argument("--json", action="store_true", help="print the hits as a JSON list")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["limit"] < 1:
            raise CommandError("--limit must be 1 or more.")
        found = search(Item.objects.all(), " ".join(options["words"]))
        names = ("identifier", "score", "title", "collection")
        rows = found.values_list(*names[:3], "collection__slug")[: options["limit"]]
        hits = [dict(zip(names, row, strict=True)) for row in rows]
        if options["json"]:
            self.stdout.write(json.dumps(hits))
            return
        for hit in hits:
            self.stdout.write("{score:.2f}\t{collection}\t{identifier}\t{title}".format(**hit))
        if not hits:
            self.stderr.write("Nothing found. Try fewer words.")
