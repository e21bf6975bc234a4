"""Values are `{key: bool}` and beliefs `{key: probability}`. A missing key was not asked."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import IO, Any

import numpy as np
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from numpy.typing import NDArray

from crowd.games.categories import influence
from crowd.games.categories import settings as category_settings
from crowd.games.categories.files import read_vocabulary
from crowd.games.categories.forms import CategoriesForm
from crowd.games.protocol import (
    MIN_AUDIT,
    Belief,
    Context,
    Evidence,
    Game,
    Lesson,
    Prediction,
    Refit,
    Value,
    Verdict,
    Vote,
)
from mlcore.crowd import Merger, StoppingRule, Votes, fit, worth
from mlcore.crowd.merger import Answer
from mlcore.crowd.tree import Tree
from mlcore.hybrids.choosing import JOINT, LOOP, SWITCHING
from mlcore.hybrids.tone import with_tone
from mlcore.model.choice import DEFAULT_MODEL, predict_with
from mlcore.model.examples import Examples
from mlcore.standing import balanced_accuracy

Verdicts = Callable[[int], Verdict]


class Categories(Game):
    name = "categories"
    field = "category"
    label = gettext_lazy("Categories")
    summary = gettext_lazy("Volunteers say what each picture shows.")
    settings_form = CategoriesForm
    template = "games/categories.html"

    def __new__(cls, settings: dict[str, Any] | None = None, estimate: Any = None) -> "Categories":
        """The settings say whether it is flat or a hierarchy, whichever class is called."""
        from crowd.games.categories.hierarchy import Hierarchy

        if settings is None or cls not in (Categories, Hierarchy):
            return super().__new__(cls)
        game = super().__new__(Hierarchy if settings.get("hierarchy") else Categories)
        Game.__init__(game, settings, estimate)
        return game

    @classmethod
    def configure(
        cls, wanted: dict[str, Any], *, current: dict[str, Any] | None, revision: int
    ) -> dict[str, Any]:
        return category_settings.configure(wanted, current=current, revision=revision)

    @classmethod
    def read_file(cls, file: IO[bytes], *, name: str, language: str = "") -> dict[str, Any]:
        found = read_vocabulary(file, name=name, language=language)
        return {"hierarchy": True, "categories": found["categories"]}

    @cached_property
    def categories(self) -> list[dict[str, Any]]:
        return [category for category in self.settings["categories"] if not category["retired"]]

    @cached_property
    def keys(self) -> list[str]:
        return [category["key"] for category in self.categories]

    @cached_property
    def tree(self) -> Tree | None:
        return None

    @property
    def options(self) -> dict[str, str]:
        return {category["key"]: category["name"] for category in self.categories}

    @cached_property
    def multiple(self) -> bool:
        return bool(self.settings["multiple"])

    @property
    def hybrid(self) -> str:
        return str(self.settings.get("hybrid", JOINT))

    @property
    def is_side(self) -> bool:
        """Whether its categories are yes/no questions, asked for another campaign's model."""
        return bool(self.settings.get("is_side"))

    @property
    def has_hybrids(self) -> bool:
        return not self.is_side

    @property
    def transparency(self) -> str:
        shown = self.settings.get("transparency", category_settings.OFF)
        return "" if shown == category_settings.OFF else str(shown)

    @property
    def kind(self) -> Any:
        return "multi" if self.multiple else "single"

    @property
    def shape(self) -> list[str]:
        return [self.kind, *self.keys]

    @cached_property
    def merger(self) -> Merger:
        return Merger(self.estimate) if self.estimate else Merger.start(self.kind, len(self.keys))

    @cached_property
    def spellings(self) -> dict[str, str]:
        everything = self.settings["categories"]
        names = {category["name"].casefold(): category["key"] for category in everything}
        return names | {category["key"]: category["key"] for category in everything}

    def card(self, context: Context, prior: Belief | None) -> Any:
        if not self.transparency or (row := self.row(prior)) is None:
            return None
        guess = self.result(prior)
        card: dict[str, Any] = {"guess": self.plain(guess), "words": self.words(guess)}
        if self.transparency == category_settings.CONFIDENCE:
            card["confidence"] = min(round(self.merger.confidence(row), 2), 0.99)
        return card

    def read_form(self, data: QueryDict) -> Any:
        return super().read_form(data) if data.get("said") else data.getlist("value")

    def read_cell(self, text: str) -> Any:
        # Names come first here: a spreadsheet knows nothing of keys.
        keys = {category["name"].casefold(): category["key"] for category in self.categories}
        parts = [" ".join(part.split()) for part in re.split(r"[;|\n]", text)]
        names = [
            name.strip()
            for part in parts
            for name in ([part] if part.casefold() in keys else part.split(","))
        ]
        return [keys.get(name.casefold(), name) for name in names if name]

    def chosen(self, given: Any) -> set[str]:
        given = [given] if isinstance(given, str) else given
        if not isinstance(given, list) or not all(isinstance(name, str) for name in given):
            raise ValidationError(_("The answer must be a list of categories."))
        return {self.key_of(name) for name in given}

    def clean(self, given: Any, *, revision: int | None = None, unsure: bool = False) -> Value:
        chosen = self.chosen(given)
        if unsure and not chosen:
            return {}
        if not self.multiple and len(chosen) != 1:
            raise ValidationError(_("Choose exactly one category."))
        asked = {
            category["key"]: False
            for category in self.categories
            if revision is None or category["added"] <= revision
        }
        return asked | dict.fromkeys(chosen, True)

    def key_of(self, name: str) -> str:
        try:
            return self.spellings[name.strip().casefold()]
        except KeyError:
            choices = ", ".join(category["name"] for category in self.categories)
            raise ValidationError(
                _("There is no category “%(name)s”. The categories are: %(choices)s.")
                % {"name": name[:80], "choices": choices}
            ) from None

    def plain(self, value: Value) -> Any:
        return [key for key in self.keys if value.get(key)]

    def words(self, value: Value) -> list[str]:
        return [category["name"] for category in self.categories if value.get(category["key"])]

    def stated(self, value: Value, context: Context) -> list[Any]:
        return [] if self.is_side else super().stated(value, context)

    def is_complete(self, value: Value) -> bool:
        if self.multiple:
            return all(key in value for key in self.keys)
        return len(self.plain(value)) == 1

    def has_bearing(self, value: Value) -> bool:
        return self.encode(value) is not None

    def reachable(self, rule: StoppingRule) -> float:
        return rule.target(self.merger)

    def closeness(self, value: Value, known: Value) -> float:
        both = [key for key in self.keys if key in value and key in known]
        either = sum(value[key] or known[key] for key in both)
        return (
            sum(value[key] and known[key] for key in both) / either if either else float(any(both))
        )

    def traits(self, values: Sequence[Value]) -> NDArray[np.float64]:
        return self.matrix(values)

    @property
    def chance(self) -> float:
        return 0.5 if self.kind == "multi" else 1 / len(self.keys)

    def grade(self, values: Sequence[Value], known: Sequence[Value]) -> float:
        said, truth = self.matrix(values), self.matrix(known)
        return balanced_accuracy(said, truth, exclusive=self.kind == "single")

    def encode(self, value: Value) -> Any:
        """A value as `mlcore` takes it, or None if it says nothing on today's categories."""
        if self.multiple:
            marks = [int(value.get(key, -1)) for key in self.keys]
            return marks if max(marks) >= 0 else None
        return next((index for index, key in enumerate(self.keys) if value.get(key)), None)

    def row(self, belief: Belief | None) -> list[float] | None:
        """A belief in the order of today's categories, or None if it lacks one of them."""
        if belief is None or not all(key in belief for key in self.keys):
            return None
        return [belief[key] for key in self.keys]

    def belief_of(self, proba: NDArray[Any]) -> Belief:
        return dict(zip(self.keys, proba.astype(np.float64).round(4).tolist(), strict=True))

    def matrix(self, values: Sequence[Any]) -> NDArray[np.float64]:
        """Values or beliefs as rows, with NaN for all that they do not say."""
        table = np.full((len(values), len(self.keys)), np.nan)
        for index, value in enumerate(values):
            if value and self.multiple:
                table[index] = [value.get(key, np.nan) for key in self.keys]
            elif value and any(row := [value.get(key, 0) for key in self.keys]):
                table[index] = row
        return table

    def votes(
        self,
        question: NDArray[np.int64],
        volunteer: NDArray[np.int64],
        values: Sequence[Value],
        weight: NDArray[np.float64],
    ) -> Votes:
        # Equal answers are one object, so that millions of them are encoded a few dozen times.
        codes = {id(value): value for value in values}
        codes = {identity: self.encode(value) for identity, value in codes.items()}
        encoded = [codes[id(value)] for value in values]
        kept = np.array([code is not None for code in encoded], dtype=bool)
        is_multi = self.kind == "multi"
        table = np.array([c for c in encoded if c is not None], np.int8 if is_multi else np.int64)
        table = table.reshape(-1, len(self.keys)) if is_multi else table
        return Votes(question[kept], volunteer[kept], table, weight[kept])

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

    def judge(
        self,
        votes: Sequence[Vote],
        *,
        prior: Belief | None,
        context: Context,
        topic: int,
        people: float,
        disagreement: float,
        rule: StoppingRule,
    ) -> Verdict:
        proba = self.merged(self.merger, votes, prior, topic)[None]
        return self.verdicts(self.merger, proba, np.array([people]), disagreement, rule)(0)

    def ruled(self, ruling: Belief) -> Verdict | None:
        if self.hybrid != SWITCHING or ruling.keys() != set(self.keys):
            return None
        confidence = self.merger.confidence([ruling[key] for key in self.keys])
        return Verdict(ruling, float(confidence), "settled", 0, 0.0)

    def refit(self, evidence: Evidence, *, rule: StoppingRule) -> Refit:
        # Who is reliable, how far the model is, and what it trains on: all come from blind answers.
        blind = influence.blind_part(evidence)
        model = self.matrix([prior if self.row(prior) else None for prior in evidence.priors])
        fitted = fit(
            self.votes(blind.question, blind.volunteer, blind.values, blind.weight),
            kind=self.kind,
            n_items=len(evidence.priors),
            n_workers=evidence.volunteer_count,
            n_labels=len(self.keys),
            model=self.model_for_fit(model),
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
                None if np.isnan(model[i, 0]) else self.belief_of(self.from_fit(fitted.model[i]))
            ),
            reliability=fitted.worker,
            skill=fitted.skill,
            topic_skill=fitted.topic_skill,
            answers_to_come=np.asarray(rule.forecast(merger, proba, people)),
        )

    @property
    def prompts(self) -> list[tuple[str, str]]:
        return [(category["name"], category["description"]) for category in self.categories]

    def examples(self, lesson: Lesson) -> Examples:
        return Examples(
            ids=lesson.ids,
            pictures=lesson.pictures,
            texts=lesson.texts,
            categories=[f"{name}: {description}" for name, description in self.prompts],
            category_vectors=lesson.prompts,
            labels=self.matrix(lesson.targets).astype(np.float32),
            weights=lesson.weights.astype(np.float32),
            multi=self.kind == "multi",
            features=with_tone(lesson.features, lesson.texts.catalogue)
            if self.hybrid == LOOP
            else lesson.features,
            open_picture=lesson.open_picture,
            reasons=lesson.reasons,
        )

    def predict(self, lesson: Lesson) -> list[Prediction]:
        found = predict_with(self.settings.get("model", DEFAULT_MODEL), self.examples(lesson))
        lesson.keep(found.model)
        return [
            Prediction(None if np.isnan(proba[0]) else self.belief_of(proba), int(fold), float(gap))
            for proba, fold, gap in zip(found.proba, found.fold, found.disagreement, strict=True)
        ]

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
