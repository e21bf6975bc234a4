"""The formats, and the one way to export in any of them."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from citystories.archive.exports import annotations, dublin_core, iiif, json_files, spreadsheets
from citystories.archive.models import Collection
from citystories.jobs.queue import start_job
from citystories.jobs.runner import run_now

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Format(NamedTuple):
    label: str
    purpose: "StrOrPromise"
    ending: str
    content_type: str
    chunks: Callable[[Collection, str], Iterator[bytes]]  # is given the site's address


EXPORTS = {
    "xlsx": Format(
        "Excel",
        _("Your own columns, then what was added"),
        "xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        spreadsheets.xlsx,
    ),
    "csv": Format(
        "CSV", _("The same, for any program"), "csv", "text/csv; charset=utf-8", spreadsheets.csv
    ),
    "jsonl": Format(
        "JSON Lines",
        _("Everything, for programmers"),
        "jsonl",
        "application/jsonl; charset=utf-8",
        json_files.json_lines,
    ),
    "dc": Format(
        "Dublin Core",
        _("XML for catalogues and portals"),
        "xml",
        "application/xml; charset=utf-8",
        dublin_core.records,
    ),
    "geojson": Format(
        "GeoJSON", _("For maps"), "geojson", "application/geo+json", json_files.geojson
    ),
    "iiif": Format(
        "IIIF",
        _("For picture viewers, with annotations"),
        "json",
        f'application/ld+json; profile="{iiif.CONTEXT}"',
        iiif.manifest,
    ),
    "annotations": Format(
        "Web Annotations",
        _("Named boxes on the pictures, in the W3C’s format"),
        "jsonld",
        f'application/ld+json; profile="{annotations.CONTEXT}"',
        annotations.page,
    ),
}
FORMATS = {name: export.content_type for name, export in EXPORTS.items()}


def export_chunks(collection: Collection, file_format: str, *, site: str = "") -> Iterator[bytes]:
    """The file in pieces, with the newest answers in it. `site` is where pictures are served."""
    run_now(start_job("results.publish", collection_id=collection.pk))
    site = settings.SITE_URL or site.rstrip("/") or "http://localhost:8000"
    return EXPORTS[file_format].chunks(collection, site)
