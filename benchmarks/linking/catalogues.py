"""Two real catalogues as items, without their coordinates."""

import csv
import html

from citystories.archive.collections import create_collection
from citystories.archive.models import Item
from citystories.archive.values.dates import read_date
from citystories.archive.values.positions import read_position
from citystories.jobs.queue import start_job
from citystories.jobs.runner import run_now
from citystories.knowledge.choices import set_linking
from citystories.knowledge.models import Linking

FILES = {"idaho": "idaho/explore.csv", "fsa-color": "fsa-color/fsa-color.csv"}


def read_catalogue(data, name):
    """Each row's fields, and its true position. The FSA's town column is left out."""
    with (data / "collections" / FILES[name]).open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            dating = read_date(row.get("date") or row.get("year") or "")
            fields = {
                "title": html.unescape(row.get("title") or row.get("caption") or ""),
                "description": row.get("description", ""),
                "subjects": row.get("subject", ""),
                "place": row.get("location", ""),
                "year_to": dating.year_to if dating else None,
            }
            yield fields, read_position(row["latitude"], row["longitude"])


def make_collection(rows, *, look_up):
    collection = create_collection(title="Benchmark", by=None)
    Item.objects.bulk_create(
        Item(collection=collection, identifier=str(n), **fields) for n, fields in enumerate(rows)
    )
    set_linking(collection=collection, by=None, look_up=look_up)
    return collection


def link(collection):
    job = run_now(start_job("knowledge.link", collection_id=collection.pk))
    if trouble := job.error or Linking.of(collection.pk).trouble:
        raise SystemExit(trouble)
