"""Turns a probe, in which 5 to 10 people each saw a sample of items, into a recommended setting."""

from dataclasses import dataclass

import numpy as np

from mlcore.crowd.coefficients import Coefficients
from mlcore.crowd.fitting import fit
from mlcore.crowd.merger import Merger
from mlcore.crowd.replaying import Refit, replay
from mlcore.crowd.report import agreement
from mlcore.crowd.result import Fit
from mlcore.crowd.stopping import StoppingRule
from mlcore.crowd.votes import Floats, Kind, Votes

FEWEST_RATERS = 5
FEWEST_ITEMS = 10
ACCURACIES = (0.8, 0.9, 0.95, 0.98)
MARGIN = 0.015
DRAWS = 3


@dataclass(frozen=True)
class Setting:
    """A stopping rule, what it cost on the probe, and how often it ended as the full panel did."""

    rule: StoppingRule
    answers_per_item: float
    matches_panel: float
    disputed: float


@dataclass(frozen=True)
class Recommendation:
    """The cheapest adaptive and fixed settings that come close to the best of their sort."""

    accuracy: float
    answers_per_item: float
    """What that accuracy is expected to cost."""
    fixed_answers: int
    """For those who want the same number of answers for every item."""
    n_items: int
    agreement: Coefficients
    settings: list[Setting]


def recommend(votes: Votes, kind: Kind, n_labels: int) -> Recommendation | None:
    """Try each setting on the probe's answers; None until ten items have five answers each.

    As Salminen and others (2021) advise, the full panel stands in for the truth. A setting's own
    answers are part of that panel, so `matches_panel` is above the accuracy to be expected.
    """
    votes = votes.typed(kind, n_labels)
    votes = votes[np.bincount(votes.item)[votes.item] >= FEWEST_RATERS]
    items, item = np.unique(votes.item, return_inverse=True)
    if len(items) < FEWEST_ITEMS:
        return None
    workers, worker = np.unique(votes.worker, return_inverse=True)
    votes = Votes(item, worker, votes.value, votes.weight)

    def refit(some: Votes) -> Refit:
        return Refit(
            fit(some, kind=kind, n_items=len(items), n_workers=len(workers), n_labels=n_labels)
        )

    panel = refit(votes).fit

    def trial(rule: StoppingRule) -> Setting:
        runs = [replay(votes, refit, rule=rule, growth=1.2, seed=seed) for seed in range(DRAWS)]
        return Setting(
            rule,
            answers_per_item=float(np.mean([run.answers_used for run in runs])),
            matches_panel=float(np.mean([_matches(run.fit.proba, panel) for run in runs])),
            disputed=float(np.mean([run.states == "disputed" for run in runs])),
        )

    adaptive = [trial(StoppingRule(accuracy)) for accuracy in ACCURACIES]
    fixed = [trial(StoppingRule(fixed=size)) for size in range(1, FEWEST_RATERS + 1)]
    chosen = _cheapest_good(adaptive)
    return Recommendation(
        accuracy=chosen.rule.accuracy,
        answers_per_item=chosen.answers_per_item,
        fixed_answers=round(_cheapest_good(fixed).answers_per_item),
        n_items=len(items),
        agreement=agreement(votes, kind, n_labels).overall,
        settings=adaptive + fixed,
    )


def _matches(proba: Floats, panel: Fit) -> float:
    merger = Merger(panel.shared)
    if merger.kind == "number":
        return float(np.mean(np.abs(proba[:, 0] - panel.proba[:, 0]) <= merger.scale.tolerance))
    same = merger.decide(proba) == merger.decide(panel.proba)
    return float(same.all(axis=1).mean() if merger.kind == "single" else same.mean())


def _cheapest_good(settings: list[Setting]) -> Setting:
    best = max(setting.matches_panel for setting in settings)
    return next(setting for setting in settings if setting.matches_panel >= best - MARGIN)
