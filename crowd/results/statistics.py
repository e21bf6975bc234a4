"""How right a campaign's results are, and how far its volunteers agree. All as plain JSON."""

import json
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from crowd.campaigns import sql
from crowd.campaigns.beliefs import COUNTED_ANSWERS
from crowd.campaigns.models import Campaign
from crowd.games.categories import Categories
from crowd.games.protocol import MIN_AUDIT, Game
from crowd.results.audit import audit_count
from crowd.results.models import Report
from mlcore.crowd import Votes, agreement, scores
from mlcore.crowd.scoring import wilson

SOURCES = ("model", "crowd", "joint")


def categories_game(campaign: Campaign) -> Categories:
    if not isinstance(campaign.game, Categories):
        raise ValidationError(_("This report is for campaigns about categories."))
    return campaign.game


def accuracy_of(campaign: Campaign) -> dict[str, Any]:
    """The accuracy comes from the audit alone. Labels that staff picked are scored apart."""
    game, count = campaign.game, audit_count(campaign)
    checks = Report.objects.filter(campaign=campaign).values_list("checks", flat=True).first() or []
    audit, picked = (
        {name: score(game, [c for c in checks if c["audit"] is drawn], name) for name in SOURCES}
        for drawn in (True, False)
    )
    joint, worst = audit["joint"], None
    if joint and count.passed:
        worst = joint["accuracy"]["value"] * joint["n_items"] / (joint["n_items"] + count.passed)
    return {
        "verified": game.verified,
        "wanted": campaign.accuracy,
        "accuracy": joint and joint["accuracy"],
        "audited": count.labelled,
        "reachable": campaign.game.reachable(campaign.rule),
        "audit_needed": MIN_AUDIT,
        "passed_over": count.passed,
        "if_passed_over_were_wrong": worst,
        "audit": audit,
        "picked": picked,
    }


def score(game: Game, checks: list[dict[str, Any]], source: str) -> dict[str, Any] | None:
    if isinstance(game, Categories):
        return score_categories(game, checks, source)
    right = [game.agrees(game.result(c[source]), c["known"]) for c in checks if c[source]]
    found = wilson(sum(right), len(right))
    return {"n_items": len(right), "accuracy": asdict(found)} if found else None


def score_categories(
    game: Categories, checks: list[dict[str, Any]], source: str
) -> dict[str, Any] | None:
    checks = [check for check in checks if game.row(check[source])]
    if not checks:
        return None
    predicted = game.matrix([game.result(check[source]) for check in checks])
    found = asdict(scores(predicted == 1, game.matrix([check["known"] for check in checks])))
    if not found["n_items"]:
        return None
    if not game.multiple:  # One choice is one decision: the categories left unticked earn nothing.
        found["accuracy"] = found["exact_match"]
    return {**found, "categories": named(game, found["categories"])}


def named(game: Categories, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{"name": c["name"], **row} for c, row in zip(game.categories, rows, strict=True)]


def votes_of(campaign: Campaign, *, probed_only: bool = False) -> Votes:
    """The answers to real questions that count, and were given without the model in view."""
    probed = " AND a.question_id IN (SELECT id FROM campaigns_question WHERE min_answers > 0)"
    rows = sql.rows(
        f"SELECT a.question_id, p.id, a.value FROM {COUNTED_ANSWERS}"
        f" AND a.campaign_id = %s AND a.purpose = 'real' AND a.influence = ''"
        f"{probed * probed_only} ORDER BY a.id",
        campaign.pk,
    )
    question, volunteer = (
        np.unique(np.array([row[column] for row in rows], np.int64), return_inverse=True)[1]
        for column in (0, 1)
    )
    parse = cache(json.loads)
    values = [parse(row[2]) for row in rows]
    return categories_game(campaign).votes(question, volunteer, values, np.ones(len(rows)))


def agreement_of(campaign: Campaign) -> dict[str, Any] | None:
    """None until two people have picked categories for the same item."""
    if not isinstance(campaign.game, Categories):
        return None
    game, votes = categories_game(campaign), votes_of(campaign)
    if len(np.unique(votes.item)) == len(votes):
        return None
    found = asdict(agreement(votes, game.kind, len(game.keys)))
    for confusion in found["confusions"]:
        for side in ("first", "second"):
            confusion[side] = game.categories[confusion[side]]["name"]
    return {**found, "categories": named(game, found["categories"])}
