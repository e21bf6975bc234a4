"""Confidence switching: convene a committee, chart what it would do, and let it rule."""

import io
import time
from itertools import product
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from numpy.typing import NDArray

from citystories.accounts.models import User, record
from citystories.jobs.queue import start_job
from crowd.campaigns import sql
from crowd.campaigns.models import Campaign, Question
from crowd.games.categories import Categories
from crowd.hybrids.choosing import game_of, require, uses
from crowd.hybrids.models import Committee
from crowd.results.drawing import all_questions, live_questions
from crowd.results.models import Report
from crowd.results.refit import rest_after
from crowd.results.training import has_moved, lesson_of
from mlcore.hybrids.choosing import SWITCHING
from mlcore.hybrids.committee import convene
from mlcore.hybrids.switching import MEMBERS, Switch, Trial, rightness, rule

FEWEST_KNOWN = 30
FEWEST_ANSWERED = 10  # known items with answers, before the crowd's accuracy is taken from them
MOST_CHARTED = 2000
COUNTS = range(1, MEMBERS + 1)
MEMBER_NAMES = {
    "default": gettext_lazy("The full model"),
    "picture": gettext_lazy("Picture alone"),
    "text": gettext_lazy("Text alone"),
    "logistic-tdvec": gettext_lazy("Logistic regression on words"),
    "svm-tdvec": gettext_lazy("Support-vector machine on words"),
    "forest-tdvec": gettext_lazy("Random forest on words"),
}


def set_switch(
    *, campaign: Campaign, by: User | None, t: float | None, v: int = 2, a: int = 2
) -> None:
    """Pick the point. With `t` None, or 1, every item goes to people."""
    require(campaign, SWITCHING)
    if not (t is None or 0 <= t <= 1) or v not in COUNTS or a not in COUNTS:
        raise ValidationError(_("t lies between 0 and 1, and v and a between 1 and 3."))
    with transaction.atomic():
        Committee.objects.update_or_create(campaign=campaign, defaults={"t": t, "v": v, "a": a})
        record(by, "set the switch", campaign, t=t, v=v, a=a)
        start_job("hybrids.switch", campaign_id=campaign.pk)


def switching_of(campaign: Campaign, *, v: int | None = None, a: int | None = None) -> Any:
    """What the page and the API show: the curve for `v` and `a`, or for those in use."""
    game = game_of(campaign)
    committee = Committee.objects.defer("votes").filter(campaign=campaign).first() or Committee()
    chart = committee.chart if committee.shape == game.shape else {}
    v, a = v or committee.v, a or committee.a
    is_applied = committee.switch and chart.get("switch") == list(committee.switch)
    ruled = Q(state=Question.State.SETTLED, answer_count=0, ruling__isnull=False)
    return {
        "is_on": game.hybrid == SWITCHING,
        "switch": committee.switch and committee.switch._asdict(),
        "chosen": chart["chosen"] if is_applied else None,
        "settled": all_questions(campaign).filter(ruled).count(),
        "known": len(known_answers(campaign)),
        "known_needed": FEWEST_KNOWN,
        "members": [
            {**member, "description": str(MEMBER_NAMES[member["name"]])}
            for member in (committee.members if chart else [])
        ],
        "v": v,
        "a": a,
        "points": chart.get("curves", {}).get(f"{v} {a}", []),
        "crowd_accuracy": chart.get("crowd_accuracy"),
        "crowd_is_measured": chart.get("crowd_is_measured", False),
    }


def known_answers(campaign: Campaign) -> dict[int, Any]:
    known = campaign.questions.filter(known__isnull=False).values_list("pk", "known")
    return {pk: value for pk, value in known[:MOST_CHARTED] if campaign.game.is_complete(value)}


def last_training(campaign: Campaign) -> int:
    """Adopted or not: one that was set aside still stands for new labels, answers and items."""
    return campaign.model_versions.values_list("number", flat=True).last() or 0


def switch(campaign: Campaign) -> None:
    """Bring committee, chart and rulings up to date."""
    if not uses(campaign, SWITCHING):
        store_rulings(campaign, {})
        Committee.objects.filter(campaign=campaign).delete()
        return
    started, game, known = time.process_time(), game_of(campaign), known_answers(campaign)
    committee = Committee.objects.get_or_create(campaign=campaign)[0]
    version = last_training(campaign)
    found: dict[str, Any] = {"model_version": version, "shape": game.shape}
    rulings = {}
    if len(known) < FEWEST_KNOWN:
        found |= {"members": [], "votes": None, "chart": {}}
    else:
        is_current = (committee.model_version, committee.shape) == (version, game.shape)
        if not (is_current and committee.votes):
            found |= convened(campaign)
        with np.load(io.BytesIO(found.get("votes") or committee.votes or b"")) as stored:
            ids, votes = stored["ids"], stored["votes"]
        found["chart"] = chart_of(campaign, known, ids, votes, committee.switch)
        if committee.switch:
            beliefs = zip(
                ids.tolist(), rule(votes, committee.switch, multi=game.multiple), strict=True
            )
            rulings = {pk: game.belief_of(row) for pk, row in beliefs if not np.isnan(row[0])}
    store_rulings(campaign, rulings)
    # Not `save`: staff may have picked another point meanwhile, for which this runs again.
    Committee.objects.filter(campaign=campaign).update(
        **found, next_at=rest_after(started, at_least=10)
    )


def convened(campaign: Campaign) -> dict[str, Any]:
    lesson = lesson_of(campaign)
    members, votes = convene(game_of(campaign).examples(lesson))
    np.savez(packed := io.BytesIO(), ids=lesson.ids, votes=votes)
    return {
        "members": [{"name": name, "accuracy": share} for name, share in members.items()],
        "votes": packed.getvalue(),
    }


def chart_of(
    campaign: Campaign,
    known: dict[int, Any],
    ids: NDArray[np.int64],
    votes: NDArray[np.float32],
    chosen: Switch | None,
) -> dict[str, Any]:
    game = game_of(campaign)
    rows = np.flatnonzero(np.isin(ids, list(known)))
    pks = ids[rows].tolist()
    unanswered = live_questions(campaign).filter(known__isnull=True, review="", answer_count=0)
    waiting = np.flatnonzero(np.isin(ids, list(unanswered.values_list("pk", flat=True))))
    waiting = np.random.default_rng(0).permutation(waiting)[:MOST_CHARTED]
    truth = game.matrix([known[pk] for pk in pks])
    crowd = crowd_rightness(campaign, game, pks, truth)
    is_measured = bool(np.isfinite(crowd).sum() >= FEWEST_ANSWERED)
    usual = float(np.nanmean(crowd)) if is_measured else campaign.accuracy
    crowd = np.where(np.isfinite(crowd) & is_measured, crowd, usual)
    trial = Trial(votes[:, rows], truth, crowd, votes[:, waiting], game.multiple)
    return {
        "curves": {
            f"{v} {a}": [point._asdict() for point in trial.curve(v, a)]
            for v, a in product(COUNTS, COUNTS)
        },
        "switch": chosen,
        "chosen": chosen and trial.point(chosen)._asdict(),
        "crowd_accuracy": usual,
        "crowd_is_measured": is_measured,
    }


def crowd_rightness(
    campaign: Campaign, game: Categories, pks: list[int], truth: NDArray[np.float64]
) -> NDArray[np.float64]:
    """How known items came out with people's answers, NaN for those that nobody answered."""
    checks = Report.objects.get_or_create(campaign=campaign)[0].checks
    results = {c["question"]: c["joint"] for c in checks if c["crowd"] and game.row(c["joint"])}
    proba = game.matrix([results.get(pk) for pk in pks])
    return np.where(np.isnan(proba[:, 0]), np.nan, rightness(proba, truth, multi=game.multiple))


def store_rulings(campaign: Campaign, rulings: dict[int, Any]) -> None:
    old = dict(all_questions(campaign).filter(ruling__isnull=False).values_list("pk", "ruling"))
    moved = [pk for pk in {*old, *rulings} if has_moved(campaign, old.get(pk), rulings.get(pk))]
    sql.run_in_batches(
        "UPDATE campaigns_question SET ruling = %s, version = version + 1 WHERE id = %s",
        ((sql.dumps(rulings.get(pk)), pk) for pk in sorted(moved)),
    )
    if moved:
        start_job("results.refit", campaign_id=campaign.pk)
