import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from citystories.archive.models import Collection
from citystories.commands import Command as BaseCommand
from citystories.jobs.queue import latest_job, start_job
from citystories.jobs.runner import run_now
from citystories.knowledge.choices import set_linking
from citystories.knowledge.dbpedia.manners import Unavailable
from citystories.knowledge.models import Linking, Mention
from citystories.knowledge.own_names import import_names
from citystories.knowledge.passages import MAX_TEXT
from citystories.knowledge.texts import link_texts, linker_called


class Command(BaseCommand):
    help = "Link the names in a text to DBpedia, asking CITYSTORIES_SPARQL_ENDPOINT."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("text", nargs="?")
        what.add_argument("--file", type=Path, help='JSON Lines, with "text" and maybe "language".')
        what.add_argument("--collection", metavar="SLUG", help="Link its items now.")
        parser.add_argument("--language", choices=["en", "fr", "de"], default="")
        parser.add_argument("--linker", choices=Linking.Linker.values)
        parser.add_argument("--look-up", choices=["on", "off"], help="The collection's switch.")
        parser.add_argument("--names", type=Path, help="Import the collection's own list first.")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["collection"]:
            self.link_collection(**options)
            return
        if options["names"] or options["look_up"]:
            raise CommandError("--names and --look-up need --collection.")
        if options["file"]:
            texts = read_texts(options["file"], options["language"])
        else:
            texts = [(checked(options["text"], "The text"), options["language"])]
        found = link_texts(texts, linker=linker_called(options["linker"]))
        try:
            for (text, _language), links in zip(texts, found, strict=True):
                mentions = [
                    {"start": start, "end": end, "uri": entity.uri, "text": text[start:end]}
                    | {"type": entity.kind, "confidence": round(confidence, 2)}
                    for start, end, entity, confidence in links
                ]
                plain = "; ".join(f"{mention['text']} <{mention['uri']}>" for mention in mentions)
                self.stdout.write(json.dumps(mentions) if options["json"] else plain)
        except Unavailable as trouble:
            raise CommandError(f"{trouble} What was fetched is kept; try again.") from trouble

    def link_collection(self, **options: Any) -> None:
        collection = Collection.objects.filter(slug=options["collection"]).first()
        if collection is None:
            raise CommandError(f'There is no collection "{options["collection"]}".')
        if options["names"]:
            import_names(collection=collection, path=options["names"], by=None)
        if at_import := latest_job(
            "knowledge.switch_on", collection_id=collection.pk, user_id=None
        ):
            run_now(at_import)
        choices = {"linker": options["linker"]} if options["linker"] else {}
        if options["look_up"]:
            choices["look_up"] = options["look_up"] == "on"
        set_linking(collection=collection, by=None, **choices)
        job = run_now(start_job("knowledge.link", collection_id=collection.pk))
        if trouble := job.error or Linking.of(collection.pk).trouble:
            raise CommandError(f"{trouble} What was fetched is kept; try again.")
        count = Mention.objects.filter(item__collection=collection).count()
        summary = {"items": job.total, "mentions": count}
        self.stdout.write(
            json.dumps(summary) if options["json"] else f"{count} links in {job.total} items."
        )


def checked(text: str, where: str) -> str:
    if len(text) > MAX_TEXT:
        raise CommandError(f"{where} is longer than {MAX_TEXT} letters. Split it.")
    return text.encode(errors="replace").decode()


def read_texts(path: Path, language: str) -> list[tuple[str, str]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise CommandError(f"{path.name} is not UTF-8. Save it in that encoding.") from error
    texts = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        where = f"{path.name}, line {number}"
        try:
            entry = json.loads(line)
        except ValueError as error:
            raise CommandError(f"{where} is not JSON: {error}.") from error
        entry = entry if isinstance(entry, dict) else {"text": entry}
        if not isinstance(entry.get("text"), str):
            raise CommandError(f'{where} has no "text".')
        texts.append((checked(entry["text"], where), str(entry.get("language") or language)))
    return texts
