"""Known items as they would look if they were unknown: what calibration and scoring rest on."""

from dataclasses import dataclass

import numpy as np

from mlcore.crowd.fusion import Fusion
from mlcore.crowd.odds import log_loss
from mlcore.crowd.prior import Prior
from mlcore.crowd.votes import Bools, Floats, Ints, Problem, Votes, position_in_group

FOLDS = 5
PANELS = 4


@dataclass(frozen=True)
class Sample:
    """Sets of answers to known items, weighed by a fit that did not know their truth."""

    item: Ints
    evidence: Floats
    n_answers: Floats
    model: Floats | None
    truth: Floats
    weight: Floats

    def __getitem__(self, rows: Bools) -> "Sample":
        return Sample(*(None if part is None else part[rows] for part in vars(self).values()))  # type: ignore[arg-type]

    def predict(self, fusion: Fusion, prior: Prior) -> Floats:
        return fusion(prior, self.evidence, self.n_answers, self.model)

    def loss(self, fusion: Fusion, prior: Prior) -> float:
        return float(self.weight @ log_loss(self.predict(fusion, prior), self.truth, prior.kind))


def folds(rows: Ints) -> list[Ints]:
    return [rows[first::FOLDS] for first in range(min(FOLDS, len(rows)))]


def panels(problem: Problem, votes: Votes, rows: Ints) -> tuple[Ints, Votes, Floats]:
    """The answers to the known `rows`, regrouped to be like those to the other items.

    Everybody answers a gold question, but confidence has to be true of items with two or three
    answers. So a known item with more answers than nearly all the others is replaced by a few
    random panels of their sizes. Returns each panel's item, the answers by panel, and its weight.
    """
    rng = np.random.default_rng(0)
    counts = np.bincount(votes.item, minlength=problem.n_items)
    others = np.delete(counts, rows)
    others = others[others > 0] if others.any() else np.arange(1, 6)
    crowded = counts[rows] > np.percentile(others, 99)
    item = np.repeat(rows, np.where(crowded, PANELS, 1))
    is_drawn = np.isin(item, rows[crowded])
    size = np.where(is_drawn, rng.choice(others, len(item)), counts[item])

    by_item = np.flatnonzero(np.isin(votes.item, rows))
    by_item = by_item[np.argsort(votes.item[by_item], kind="stable")]
    panel = np.repeat(np.arange(len(item)), counts[item])
    row = by_item[np.searchsorted(votes.item[by_item], item)[panel] + position_in_group(panel)]
    order = rng.permutation(len(row))
    order = order[position_in_group(panel[order]) < size[panel[order]]]
    drawn = votes[row[order]]
    regrouped = Votes(panel[order], drawn.worker, drawn.value, drawn.weight)
    return item, regrouped, np.where(is_drawn, 1 / PANELS, 1.0)
