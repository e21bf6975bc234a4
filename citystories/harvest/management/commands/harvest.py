import json
from argparse import ArgumentParser
from typing import Any

from citystories import commands
from citystories.archive.collections import checked_slug
from citystories.archive.importing.runs import report
from citystories.archive.models import Collection
from citystories.harvest.harvests import add_harvest, see_through

NOTHING_NEW: dict[str, Any] = {
    "created": 0,
    "updated": 0,
    "unchanged": 0,
    "notes": [],
    "problems": [],
}


class Command(commands.Command):
    help = "Harvest an OAI-PMH repository. Run it again to resume, or to fetch what has changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url", metavar="URL")
        parser.add_argument("--collection", required=True, metavar="SLUG", help="made if new")
        parser.add_argument("--set", default="", metavar="SPEC")
        parser.add_argument("--prefix", default="", help="the metadata format; default: oai_dc")
        parser.add_argument("--licence", default="", metavar="A,B", help="as for import")
        parser.add_argument("--fetch-media", action="store_true", help="as for import")
        parser.add_argument("--everything", action="store_true", help="not only what has changed")
        parser.add_argument("--json", action="store_true", help="report as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        slug = checked_slug(options["collection"])
        harvest = add_harvest(
            url=options["url"],
            by=None,
            collection=Collection.objects.filter(slug=slug).first(),
            slug=slug,
            set_spec=options["set"],
            prefix=options["prefix"],
            licences=filter(None, options["licence"].split(",")),
            fetch_media=options["fetch_media"],
            everything=options["everything"],
        )
        see_through(harvest)
        result = report(harvest.run) if harvest.run else {"collection": slug, **NOTHING_NEW}
        result["received"] = harvest.received
        summary = (
            "{collection}: {received} records received, {created} created, {updated} updated, "
            "{unchanged} unchanged."
        )
        lines = [*(problem["message"] for problem in result["problems"]), *result["notes"]]
        lines.append(summary.format(**result))
        self.stdout.write(json.dumps(result) if options["json"] else "\n".join(lines))
