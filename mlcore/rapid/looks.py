"""What many looks at a picture add up to. NumPy only.

A look is a mark m from 0 to 1: see `taps`. Someone who taps for a target at the rate h, and for
another picture at the rate f, multiplies the odds by (hm + (1-h)(1-m)) / (fm + (1-f)(1-m)). The
rates are learned by EM for each volunteer and pace, as in Dawid and Skene (1979).
"""

from typing import Any, NamedTuple

import numpy as np

from mlcore.crowd import StoppingRule
from mlcore.crowd.odds import logit, sigmoid
from mlcore.crowd.votes import Floats, Ints

GRID, STEADY, FAST = PACES = ("grid", "steady", "fast")
# A newcomer's h and f at each pace, and how many looks it takes to outweigh them.
NEWCOMER = np.array([[0.85, 0.06], [0.7, 0.06], [0.6, 0.08]])
FIRMNESS = np.array([6.0, 20.0])
USUAL_SHARE, SHARE_FIRMNESS, MOST_LABELS = 0.2, 10.0, 20
FEWEST_PEOPLE = 2
# Only a "yes" enters the catalogue, so it settles at this share of the risk that is allowed.
RISK_OF_YES = 0.25
_ROUNDS = 25


class Looks(NamedTuple):
    question: Ints
    volunteer: Ints
    pace: Ints
    mark: Floats
    weight: Floats


class Fit(NamedTuple):
    rates: Floats  # by volunteer and pace: h and f
    shares: Floats  # by category: how many of the pictures show it
    evidence: Floats  # by question, in log-odds


def evidence_of(mark: Any, rates: Floats) -> Floats:
    hit, false = rates[..., 0], np.minimum(rates[..., 1], rates[..., 0])
    ratio = (hit * mark + (1 - hit) * (1 - mark)) / (false * mark + (1 - false) * (1 - mark))
    found: Floats = np.log(ratio)
    return found


def chance_of_tap(belief: Floats, rates: Floats) -> Floats:
    chance: Floats = belief * rates[0] + (1 - belief) * rates[1]
    return chance


def fit(looks: Looks, *, known: Floats, category: Ints, volunteers: int, categories: int) -> Fit:
    """`known` is 1, 0 or NaN by question. The evidence reads known ones as if they were not."""
    questions, is_known = len(known), ~np.isnan(known)
    is_seen = ~is_known & (np.bincount(looks.question, minlength=questions) > 0)
    labels = np.bincount(category[is_known], minlength=categories)
    # Known pictures are not a fair sample, so they soon give way to what people find.
    weight = np.where(is_known, MOST_LABELS / np.maximum(labels, MOST_LABELS)[category], is_seen)
    rates = np.tile(NEWCOMER, (volunteers, 1, 1))
    shares = np.full(categories, USUAL_SHARE)
    rater = looks.volunteer * len(PACES) + looks.pace

    def by_rater(values: Floats) -> Floats:
        sums = np.bincount(rater, values, volunteers * len(PACES)).astype(np.float64)
        return sums.reshape(volunteers, len(PACES))

    for _round in range(_ROUNDS):
        own = rates[looks.volunteer, looks.pace]
        each = looks.weight * evidence_of(looks.mark, own)
        evidence = np.bincount(looks.question, each, questions).astype(np.float64)
        truth = np.where(is_known, known, sigmoid(logit(shares)[category] + evidence))
        shares = (
            np.bincount(category, weight * truth, categories) + SHARE_FIRMNESS * USUAL_SHARE
        ) / (np.bincount(category, weight, categories) + SHARE_FIRMNESS)
        for side, holds in enumerate((truth[looks.question], 1 - truth[looks.question])):
            tapped = own[:, side] * looks.mark
            tapped /= tapped + (1 - own[:, side]) * (1 - looks.mark)
            rates[..., side] = (by_rater(holds * tapped) + FIRMNESS[side] * NEWCOMER[:, side]) / (
                by_rater(holds) + FIRMNESS[side]
            )
    return Fit(rates.clip(0.005, 0.99), shares, evidence)


def stand(share: Any, evidence: Any, people: Any, rule: StoppingRule) -> tuple[Any, Any, Any]:
    """A question's probability, whether it is settled, and how many more looks it wants at once.

    Where few pictures show a thing, "no" is accurate without a look, and would find none of them.
    So both the probability and the looks on their own have to reach the accuracy (Wald's test).
    """
    odds = logit(share) + evidence
    lead = np.minimum(np.abs(odds), np.sign(odds) * evidence)
    risk = (1 - rule.accuracy) * np.where(odds > 0, RISK_OF_YES, 1)
    is_clear = (lead >= logit(1 - risk)) & (people >= min(FEWEST_PEOPLE, rule.max_answers))
    room = np.maximum((rule.fixed or rule.max_answers) - people, 0)
    if rule.fixed:
        return sigmoid(odds), room == 0, room
    wanted = np.minimum(np.maximum(FEWEST_PEOPLE - people, 1), room)
    return sigmoid(odds), is_clear, np.where(is_clear, 0, wanted)
