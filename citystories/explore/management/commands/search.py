import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils.http import urlencode

from citystories import commands
from citystories.explore.cards import page_of
from citystories.explore.pictures.standalone import standalone
from citystories.explore.query import Query, QueryParameters
from citystories.explore.search import find

FILTERS = {name: f for name, f in QueryParameters().fields.items() if name not in ("q", "like")}
AT_ONCE = 1000  # hits


class Command(commands.Command):
    help = "Find items by word, picture, place and time, in all collections, private ones included."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("words", nargs="*", metavar="WORDS")
        parser.add_argument("--like", metavar="FILE", help="a picture to find the like of")
        for name, field in FILTERS.items():
            parser.add_argument(f"--{name}", action="append", default=[], help=str(field.help_text))
        parser.add_argument("--limit", type=int, default=20, metavar="N")
        parser.add_argument("--json", action="store_true", help="print the hits as a JSON list")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["limit"] < 1:
            raise CommandError("--limit must be 1 or more.")
        asked = {"q": " ".join(options["words"]), **{name: options[name] for name in FILTERS}}
        query = Query.parse(urlencode(asked, doseq=True))
        if not (query or options["like"]):
            raise CommandError("Give some words, a picture with --like, or a filter.")
        with standalone(options["like"], words="" if query.only else query.q) as like:
            found = find(query.but(like=like), user=None, wait=True)
        if found.lacks_model:
            raise CommandError("The model process did not answer. Try again in a moment.")
        most = min(options["limit"], len(found))
        hits: list[dict[str, Any]] = [
            {
                "identifier": card.identifier,
                "score": card.score,
                "title": card.title.text,
                "collection": card.collection,
            }
            for start in range(0, most, AT_ONCE)
            for card in page_of(found, start, min(most, start + AT_ONCE))
        ]
        if options["json"]:
            self.stdout.write(json.dumps(hits))
            return
        for hit in hits:
            self.stdout.write("{score:.2f}\t{collection}\t{identifier}\t{title}".format(**hit))
        if not hits:
            self.stderr.write("Nothing found. Try fewer words.")
