"""A column's commonest values, for its page. A job counts those of a large campaign."""

import zlib
from typing import Any

from django.db.models import Max

from citystories.archive.models import Import
from citystories.jobs.queue import ensure_job
from crowd.campaigns.models import Campaign
from crowd.results.labels import Term, terms_of
from crowd.studio.models import Analysis

MAX_TERMS = 60
ANALYSIS = "column"


def listed_terms(campaign: Campaign, column: str, among: list[int] | None) -> dict[str, Any]:
    terms = terms_of(campaign=campaign, column=column, among=among)
    return {"terms": terms[:MAX_TERMS], "rarer": len(terms[MAX_TERMS:])}


def basis_of(campaign: Campaign, column: str) -> str:
    """Only an import changes the records."""
    imports = Import.objects.filter(slug=campaign.collection.slug, finished=True)
    named, imported = zlib.crc32(column.encode()), imports.aggregate(pk=Max("pk"))["pk"]
    return f"{named} {imported} {campaign.revision} {campaign.questions.count()}"


def count_column(campaign: Campaign, column: str) -> None:
    made = {"basis": basis_of(campaign, column), "found": listed_terms(campaign, column, None)}
    Analysis.objects.update_or_create(campaign=campaign, name=ANALYSIS, defaults=made)


def whole_column(campaign: Campaign, column: str) -> dict[str, Any]:
    """The `listed_terms` of all items, or else that they are being counted."""
    kept = campaign.analyses.filter(name=ANALYSIS, basis=basis_of(campaign, column))
    if found := kept.values_list("found", flat=True).first():
        return {**found, "terms": [Term(*term) for term in found["terms"]]}
    position = campaign.collection.columns.index(column)  # A name may be too long for a job's key.
    ensure_job("studio.column", campaign_id=campaign.pk, position=position)
    return {"is_counting": True}
