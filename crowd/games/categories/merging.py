"""What all answers add up to: beliefs, which are `{key: probability}`."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crowd.games.categories import influence
from crowd.games.categories.values import CategoryValues
from crowd.games.protocol import (
    MIN_AUDIT,
    Belief,
    Evidence,
    Poll,
    Refit,
    Value,
    Verdict,
    Vote,
)
from mlcore.crowd import Merger, StoppingRule, Votes, fit, worth
from mlcore.crowd.merger import Answer
from mlcore.crowd.tree import Tree

Verdicts = Callable[[int], Verdict]


class CategoryMerging(CategoryValues):
    @cached_property
    def tree(self) -> Tree | None:
        return None

    @cached_property
    def merger(self) -> Merger:
        return Merger(self.estimate) if self.estimate else Merger.start(self.kind, len(self.keys))

    def reachable(self, rule: StoppingRule) -> float:
        return rule.target(self.merger)

    def row(self, belief: Belief | None) -> list[float] | None:
        """A belief in the order of today's categories, or None if it lacks one of them."""
        if belief is None or not all(key in belief for key in self.keys):
            return None
        return [belief[key] for key in self.keys]

    def belief_of(self, proba: NDArray[Any]) -> Belief:
        return dict(zip(self.keys, proba.astype(np.float64).round(4).tolist(), strict=True))

    def votes(
        self,
        question: NDArray[np.int64],
        volunteer: NDArray[np.int64],
        values: Sequence[Value],
        weight: NDArray[np.float64],
    ) -> Votes:
        # Equal answers are one object, so that millions of them are encoded a few dozen times.
        distinct = {id(value): value for value in values}
        codes = {key: c for key, value in distinct.items() if (c := self.encode(value)) is not None}
        place = {key: index for index, key in enumerate(codes)}
        rows = np.fromiter((place.get(id(value), -1) for value in values), np.intp, len(values))
        kept = slice(None) if len(codes) == len(distinct) else rows >= 0
        is_multi = self.kind == "multi"
        table = np.array(list(codes.values()), np.int8 if is_multi else np.int64)
        table = table.reshape(-1, len(self.keys)) if is_multi else table
        return Votes(question[kept], volunteer[kept], table[rows[kept]], weight[kept])

    def answers(self, votes: Sequence[Vote]) -> list[Answer]:
        return [
            (code, vote.reliability, vote.weight)
            for vote in votes
            if (code := self.encode(vote.value)) is not None
        ]

    def known_for_fit(self, values: Sequence[Value | None]) -> NDArray[np.float64]:
        """This and the next two translate to the estimator and back. Flat categories need none."""
        return self.matrix(values)

    def model_for_fit(self, proba: NDArray[np.float64]) -> NDArray[np.float64]:
        return proba

    def from_fit(self, proba: NDArray[np.float64]) -> NDArray[np.float64]:
        return proba

    def model_table(self, priors: Sequence[Belief | None]) -> NDArray[np.float64] | None:
        """The priors as the estimator takes them, with a row of NaN for one that says nothing."""
        if not any(priors):
            return None
        table = np.full((len(priors), len(self.keys)), np.nan)
        for index, prior in enumerate(priors):
            if (row := self.row(prior)) and (self.kind == "multi" or any(row)):
                table[index] = row
        return self.model_for_fit(table)

    def merged(
        self, merger: Merger, votes: Sequence[Vote], prior: Belief | None, topic: int
    ) -> NDArray[np.float64]:
        model = None if (row := self.row(prior)) is None else self.model_for_fit(np.array(row))
        return self.from_fit(merger.belief(self.answers(votes), model, topic))

    def verdicts(
        self, merger: Merger, proba: Any, people: Any, disagreement: Any, rule: StoppingRule
    ) -> Verdicts:
        """By row of `proba`."""
        states, wanted = rule.verdicts(merger, proba, people)
        confidence = np.asarray(merger.confidence(proba))
        worths = np.asarray(worth(merger, proba, people, disagreement))
        return lambda i: Verdict(
            self.belief_of(proba[i]),
            float(confidence[i]),
            str(states[i]),
            int(wanted[i]),
            float(worths[i]),
        )

    def judge(self, poll: Poll, *, rule: StoppingRule) -> Verdict:
        proba = self.merged(self.merger, poll.votes, poll.prior, poll.topic)[None]
        return self.verdicts(self.merger, proba, np.array([poll.people]), poll.disagreement, rule)(
            0
        )

    def refit(self, evidence: Evidence, *, rule: StoppingRule) -> Refit:
        # Who is reliable, how far the model is, and what it trains on: all come from blind answers.
        blind = influence.blind_part(evidence)
        model = self.model_table(evidence.priors)
        fitted = fit(
            self.votes(blind.question, blind.volunteer, blind.values, blind.weight),
            kind=self.kind,
            n_items=len(evidence.priors),
            n_workers=evidence.volunteer_count,
            n_labels=len(self.keys),
            model=model,
            known=self.known_for_fit(evidence.known),
            audit=evidence.audit,
            topics=evidence.topic if (evidence.topic >= 0).any() else None,
            method=self.settings["method"],
            fusion=self.settings["fusion"],
            tree=self.tree,
        )
        # Hand-picked known answers calibrate, but only a random sample can vouch for the whole.
        verified = bool(fitted.verified and evidence.audit.sum() >= MIN_AUDIT)
        estimate = {**fitted.shared, "verified": verified}
        merger, proba, people = Merger(estimate), self.from_fit(fitted.proba), evidence.people
        for index, votes in influence.influenced_questions(evidence, fitted.worker):
            prior, topic = evidence.priors[index], int(evidence.topic[index])
            proba[index] = self.merged(merger, votes, prior, topic)
        return Refit(
            estimate=estimate,
            verdict=self.verdicts(merger, proba, people, evidence.disagreement, rule),
            crowd_alone=lambda i: self.belief_of(self.from_fit(fitted.crowd[i])),
            model_alone=lambda i: (
                None
                if model is None or np.isnan(model[i, 0])
                else self.belief_of(self.from_fit(fitted.model[i]))
            ),
            reliability=fitted.worker,
            skill=fitted.skill,
            topic_skill=fitted.topic_skill,
            answers_to_come=np.asarray(rule.forecast(merger, proba, people)),
        )

    def result(self, belief: Belief) -> Value:
        proba = np.array([belief.get(key, 0.0) for key in self.keys])
        return dict(zip(self.keys, self.merger.decide(proba).tolist(), strict=True))

    def shares(self, belief: Belief) -> dict[str, float]:
        return {c["name"]: belief[c["key"]] for c in self.categories if c["key"] in belief}

    def tally(self, values: Sequence[Value]) -> Belief:
        marks = {key: [value[key] for value in values if key in value] for key in self.keys}
        return {key: round(sum(said) / len(said), 4) for key, said in marks.items() if said}

    def distance(self, first: Belief, second: Belief) -> float:
        if first.keys() != second.keys():
            return 1.0
        if self.multiple:
            flipped = any((first[key] > 0.5) != (second[key] > 0.5) for key in first)
        else:
            flipped = max(first, key=first.get) != max(second, key=second.get)
        return 1.0 if flipped else float(max(abs(first[key] - second[key]) for key in first))
