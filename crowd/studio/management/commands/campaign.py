import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from django.core.management.base import CommandError
from django.db.models import QuerySet

from citystories import commands
from citystories.archive.models import Collection
from citystories.jobs.queue import start_job
from citystories.jobs.runner import run_now
from crowd.campaigns import lifecycle
from crowd.campaigns.known import load_column, load_file
from crowd.campaigns.models import Audience, Campaign
from crowd.games import DEFAULT_GAME, GAMES
from crowd.results.labels import choose_examples, labelled
from crowd.results.overview import overview_of
from crowd.results.statistics import agreement_of
from crowd.studio.sharing import share_link

Named = TypeVar("Named", Campaign, Collection)
PROBLEMS_PRINTED = 20


class Command(commands.Command):
    help = "Create, start, pause or finish a campaign, or report on it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="make a draft, as the wizard does")
        start = actions.add_parser("start", help="open it to volunteers, and print its link")
        actions.add_parser("pause", help="offer nothing until it is started again")
        actions.add_parser("finish", help="stop asking")
        report = actions.add_parser("report", help="merge the answers, and say where it stands")
        for action in actions.choices.values():
            action.add_argument("slug", metavar="SLUG")
        create.add_argument("--collection", required=True, metavar="SLUG")
        create.add_argument("--game", default=DEFAULT_GAME, metavar="NAME", help=", ".join(GAMES))
        create.add_argument(
            "--scope", default="", metavar="QUERY", help="a search: q=mill&decade=1910"
        )
        create.add_argument("--follows", default="", metavar="SLUG[:KEY]", help="a campaign")
        # Not `--settings`, which Django takes for the name of its own module.
        create.add_argument("--options", type=json.loads, metavar="JSON", help="the game's own")
        create.add_argument("--title", default="", help="default: the collection's")
        listed = create.add_mutually_exclusive_group()
        listed.add_argument("--categories", metavar="a,b,c", help="default: the usual five")
        listed.add_argument(
            "--categories-file", type=Path, metavar="FILE", help="a hierarchy: SKOS or a table"
        )
        create.add_argument("--language", default="", metavar="CODE", help="of that file's names")
        create.add_argument("--single", action="store_true", help="one category for each item")
        known = create.add_mutually_exclusive_group()
        known.add_argument("--gold", type=Path, metavar="FILE", help="known answers: item,label")
        known.add_argument("--gold-column", metavar="NAME", help="a catalogue column with labels")
        create.add_argument(
            "--min-seconds", type=float, metavar="N", help="quicker answers do not count"
        )
        start.add_argument(
            "--audience", choices=Audience.values, help="who may play; at first, accounts"
        )
        report.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        action = options["action"]
        if action == "create":
            self.create(options)
            return
        campaign = named(Campaign.objects.all(), options["slug"])
        if action == "report":
            self.report(campaign, as_json=options["json"])
        elif action == "start":
            usual = Audience.ACCOUNTS if campaign.status == Campaign.Status.DRAFT else None
            audience = options["audience"] or usual
            lifecycle.start_campaign(campaign=campaign, by=None, audience=audience)
            self.stdout.write(f"{campaign.slug} is running. Who may play: {campaign.audience}.")
            if link := share_link(campaign):
                self.stdout.write(f"Link to share: {link}")
        else:
            change = lifecycle.pause_campaign if action == "pause" else lifecycle.finish_campaign
            change(campaign=campaign, by=None)
            self.stdout.write(f"{campaign.slug} is {campaign.status}.")

    def create(self, options: dict[str, Any]) -> None:
        settings = options["options"] or {}
        if not isinstance(settings, dict):
            raise CommandError('--options must be a JSON object: {"name": "value"}.')
        if options["single"]:
            settings["multiple"] = False
        if options["categories"] is not None:
            names = options["categories"].split(",")
            settings["categories"] = [name for name in names if name.strip()]
        if (path := options["categories_file"]) and (game := GAMES.get(options["game"])):
            with path.open("rb") as file:
                settings |= game.read_file(file, name=path.name, language=options["language"])
        seconds = options["min_seconds"]
        if seconds is not None and not seconds >= 0:  # nor NaN
            raise CommandError("--min-seconds must be 0 or more.")
        campaign = lifecycle.create_campaign(
            collection=named(Collection.objects.all(), options["collection"]),
            by=None,
            slug=options["slug"],
            title=options["title"],
            game_name=options["game"],
            scope=options["scope"],
            follows=options["follows"],
            settings=settings,
            **({} if seconds is None else {"min_seconds": seconds}),
        )
        try:
            self.load_known(campaign, options["gold"], options["gold_column"])
        except Exception:  # So that the same command works once the file is mended.
            lifecycle.delete_campaign(campaign=campaign, by=None)
            raise
        choose_examples(campaign=campaign, by=None)
        known = labelled(campaign).count()
        self.stdout.write(
            f"Created {campaign.slug}: {campaign.questions.count()} items, {known} known answers. "
            f"Open it with: citystories campaign start {campaign.slug}"
        )

    def load_known(self, campaign: Campaign, file: Path | None, column: str | None) -> None:
        if file:
            loaded, problems = load_file(campaign=campaign, path=file, by=None)
        elif column:
            loaded, problems = load_column(campaign=campaign, column=column, by=None)
        else:
            return
        if not loaded:
            cause = problems[0] if problems else "The column is empty."
            raise CommandError(f"No known answer could be read. {cause}")
        for problem in problems[:PROBLEMS_PRINTED]:
            self.stderr.write(problem)
        if more := len(problems[PROBLEMS_PRINTED:]):
            self.stderr.write(f"And {more} more that were left out.")

    def report(self, campaign: Campaign, *, as_json: bool) -> None:
        if error := run_now(start_job("results.refit", campaign_id=campaign.pk)).error:
            raise CommandError(error)
        run_now(start_job("results.publish", collection_id=campaign.collection_id))
        campaign.refresh_from_db()
        found = {**overview_of(campaign), "agreement": agreement_of(campaign)}
        self.stdout.write(json.dumps(found) if as_json else "\n".join(lines_of(found)))


def named(among: QuerySet[Named], slug: str) -> Named:
    if found := among.filter(slug=slug).first():
        return found
    slugs = ", ".join(among.order_by("slug").values_list("slug", flat=True))
    raise CommandError(
        f'There is no {among.model._meta.model_name} "{slug}". '
        + (f"Choose from: {slugs}." if slugs else "There is none yet.")
    )


def lines_of(found: dict[str, Any]) -> Iterator[str]:
    progress, accuracy, savings = found["progress"], found["accuracy"], found["savings"]
    yield f"{found['title']} ({found['status']})"
    states = ("settled", "disputed", "reviewed", "open")
    counts = ", ".join(f"{progress[state]} {state}" for state in states)
    yield f"Items: {progress['done']} of {progress['total']} done ({counts})"
    yield f"Answers: {found['answers']} from {found['volunteers']} volunteers"
    yield f"Answers still needed: about {found['answers_to_come']}"
    for panel in savings["against"] if savings["items"] else ():
        yield f"Answers saved against a fixed {panel['fixed']}: {panel['saved']}"
    if found["categories"]:
        yield "Results: " + ", ".join(f"{c['name']} {c['items']}" for c in found["categories"])
    yield f"Model: {found['model']['state']} {found['model']['error']}".rstrip()
    figure = "not measured"
    if accuracy["accuracy"]:
        figure = "{value:.1%} ({low:.1%} to {high:.1%})".format(**accuracy["accuracy"])
    yield (
        f"Accuracy: {figure}, {'verified' if accuracy['verified'] else 'unverified'}; "
        f"{accuracy['audited']} audited, {accuracy['passed_over']} passed over"
    )
    if found["agreement"] and (alpha := found["agreement"]["overall"]["krippendorff_alpha"]):
        yield "Krippendorff's alpha: {value:.2f} ({low:.2f} to {high:.2f})".format(**alpha)
