import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from citystories import commands
from citystories.archive.models import Item
from citystories.curation.current import current, published_statements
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
        found = search(Item.objects.exclude(status=Item.Status.BINNED), " ".join(options["words"]))
        best: Any = found.prefetch_related("collection", published_statements())[: options["limit"]]
        hits = [
            {
                "identifier": item.identifier,
                "score": item.score,
                "title": current(item).title,
                "collection": item.collection.slug,
            }
            for item in best
        ]
        if options["json"]:
            self.stdout.write(json.dumps(hits))
            return
        for hit in hits:
            self.stdout.write("{score:.2f}\t{collection}\t{identifier}\t{title}".format(**hit))
        if not hits:
            self.stderr.write("Nothing found. Try fewer words.")
