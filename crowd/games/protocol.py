"""What a game supplies. Leasing, gold, stopping, review, export and the API work over this.

Four kinds of JSON pass through the engine, which never looks inside them: a *value* is what one
person said or what is known, a *belief* is what all answers and the model add up to, a
*reliability* is what has been learned about one volunteer, and a *context* is what a game notes on
one question. docs/new-game.md walks through an example.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import IO, Any, ClassVar, NamedTuple

import numpy as np
from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import QueryDict
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise
from numpy.typing import NDArray
from PIL import Image

from citystories.archive.models import Item
from mlcore.crowd import StoppingRule
from mlcore.crowd.result import VERIFIED_AT
from mlcore.model.examples import Arrays, Texts
from mlcore.model.reasons import Reason

Value = Any
Belief = Any
Reliability = Any
Context = Any

# Audit labels that it takes before any confidence is called verified.
MIN_AUDIT = VERIFIED_AT


class Ask(NamedTuple):
    """One question that an item gives rise to. With `known`, it is gold."""

    item: int
    subject: str = ""  # tells an item's questions apart
    context: Context = None
    known: Value | None = None
    author: int | None = None  # whose unreviewed words it quotes; see `Seat.may_see`


class Vote(NamedTuple):
    value: Value
    reliability: Reliability | None
    weight: float


class Verdict(NamedTuple):
    """Where one question stands."""

    belief: Belief
    confidence: float
    state: str
    wanted: int
    worth: float
    near: tuple[float, float] | None = None  # where people who would know it probably live


@dataclass(frozen=True)
class Evidence:
    """All that a campaign has learned. The first four run over answers, the rest over questions."""

    question: NDArray[np.int64]
    volunteer: NDArray[np.int64]
    values: Sequence[Value]
    weight: NDArray[np.float64]
    priors: Sequence[Belief | None]
    known: Sequence[Value | None]
    audit: NDArray[np.bool_]
    topic: NDArray[np.int64]
    people: NDArray[np.float64]
    disagreement: NDArray[np.float64]
    volunteer_count: int
    contexts: Sequence[Context]
    saw_model: NDArray[np.bool_] | None = None  # by answer: given with the model's guess in view


@dataclass(frozen=True)
class Refit:
    """A game's reading of the evidence. Questions with a known answer are read as if unknown."""

    estimate: dict[str, Any]
    verdict: Callable[[int], Verdict]
    crowd_alone: Callable[[int], Belief]
    model_alone: Callable[[int], Belief | None]
    reliability: Callable[[int], Reliability]
    skill: NDArray[np.float64]
    topic_skill: NDArray[np.float64] | None
    answers_to_come: NDArray[np.float64]


@dataclass(frozen=True)
class Lesson:
    """What the model learns from. Its rows are questions."""

    ids: NDArray[np.int64]
    pictures: NDArray[np.float16] | None  # embeddings, with NaN rows where there is none
    texts: Texts
    targets: Sequence[Value | Belief | None]  # what people said
    weights: NDArray[np.float64]
    prompts: NDArray[np.float32] | None  # the embeddings of `Game.prompts`
    features: NDArray[np.float32] | None = None  # any further numbers, NaN where unknown
    open_picture: Callable[[int], Image.Image | None] | None = None  # by row
    keep: Callable[[Arrays], None] = lambda model: None  # takes the trained model, to be stored
    reasons: Sequence[Reason] = ()  # from staff; a category is a position in `Game.options`


class Prediction(NamedTuple):
    belief: Belief | None
    fold: int
    disagreement: float


class Game(ABC):
    """A game with one campaign's settings and, once there is one, its latest estimate."""

    name: ClassVar[str]
    field: ClassVar[str]  # of the statements that its results become
    label: ClassVar[StrOrPromise]
    summary: ClassVar[StrOrPromise]  # one sentence for the wizard, on what volunteers do
    invitation: ClassVar[StrOrPromise] = ""  # on the welcome page, in place of the usual words
    rules: ClassVar[StrOrPromise] = ""  # how to play, for volunteers
    skip_label: ClassVar[StrOrPromise] = ""  # in place of the usual words
    while_empty: ClassVar[StrOrPromise] = ""  # for staff, where its questions come later
    asks_several: ClassVar[bool] = False  # about one item, so progress counts questions
    is_advanced: ClassVar[bool] = False  # under "more" in the wizard
    # The wizard's fields. Their names are the settings', and `configure` gets their cleaned data.
    # The form may name a `TEMPLATE` to go above them, and in `MORE` those one click deeper.
    settings_form: ClassVar[type[forms.Form]] = forms.Form
    template: ClassVar[str]  # its controls, inside a form; gets `game`
    script: ClassVar[str] = "js/games/toggles.js"  # works them; see js/games/controls.js
    styles: ClassVar[Sequence[str]] = ("css/toggles.css",)
    belief_template: ClassVar[str] = ""  # draws for staff; gets `game`, `belief`, `values`
    page: ClassVar[str] = ""  # the URL name of a play page of its own, which takes the slug
    # Whether answers come from knowing rather than from looking. "I don't know" is then free even
    # in a quiz, and "I know this for certain" takes the place of "It's ambiguous".
    takes_knowledge: ClassVar[bool] = False
    # Whether answers hold volunteers' own words, which no other volunteer reads before review.
    is_free_text: ClassVar[bool] = False
    # Whether a result may hold words that only one person gave. None is then accepted in bulk.
    needs_a_look: ClassVar[bool] = False
    # Whether `belief_template` shows all that people said, so that review needs no list of shares.
    draws_votes: ClassVar[bool] = False
    # Whether a belief is a range, `from` and `to`, whose width says more than its confidence.
    is_range: ClassVar[bool] = False
    # The share of a known answer's traits that a good volunteer names. Standing is scaled to it.
    reach: ClassVar[float] = 1.0
    # The questions that staff may label and review; and of those, the ones put before them.
    with_result: ClassVar[Q] = Q()
    worth_a_look: ClassVar[Q] = Q()

    def __init__(self, settings: dict[str, Any], estimate: dict[str, Any] | None = None) -> None:
        self.settings, self.estimate = settings, estimate or {}

    @classmethod
    def survey(cls, items: QuerySet[Item]) -> dict[str, Any]:
        """Settings that suit these items, for where staff enter none."""
        return {}

    @classmethod
    @abstractmethod
    def configure(
        cls, wanted: dict[str, Any], *, current: dict[str, Any] | None, revision: int
    ) -> dict[str, Any]:
        """Check what staff entered, and give the settings to store as number `revision`."""

    @classmethod
    def read_file(cls, file: IO[bytes], *, name: str, language: str = "") -> dict[str, Any]:
        """Settings for `configure`, from a file of categories."""
        raise ValidationError(_("This game takes no categories from a file."))

    @property
    @abstractmethod
    def shape(self) -> list[str]:
        """What is asked. When it changes, estimates and reliabilities no longer apply."""

    @property
    def options(self) -> dict[str, str]:
        """Where answers are picked from a list: its names, by their keys in a belief."""
        return {}

    @property
    def data(self) -> Any:
        """JSON for its script, as `#game-data`: once on a page, however many controls it has."""
        return None

    @property
    def verified(self) -> bool:
        """Whether enough known answers stand behind the confidence."""
        return bool(self.estimate.get("verified"))

    def asks(self, items: QuerySet[Item]) -> Iterable[Ask]:
        """All questions about these items. One no longer named is dropped, if unanswered."""
        return map(Ask, items.values_list("pk", flat=True))

    def mask(self, text: str, context: Context) -> str:
        """Catalogue text, less what would give an answer away."""
        return text

    def card(self, context: Context, prior: Belief | None) -> Any:
        """An offer's `ask`: what the controls need of one question. It must not betray gold.

        `prior` is None unless the game `is_guided`, or the offer was drawn to show it: see
        `transparency`.
        """
        return None

    def step(self, context: Context, prior: Belief | None, so_far: list[Any]) -> Any:
        """In a round that leads up to the answer: the `ask` that follows these replies."""
        return self.card(context, prior)

    @property
    def is_guided(self) -> bool:
        """Whether the model shapes every offer, gold and quiz too. Staff still label blind.

        The answers then hold the model's opinion, so the game must not weigh it in again.
        """
        return False

    def without(self, field: str) -> dict[str, Any]:
        """The settings under which `card` tells nothing of an item's field: it has become gold."""
        return self.settings

    @property
    def transparency(self) -> str:
        """How a random half of the offers show the model's guess; "" if none does."""
        return ""

    def ruled(self, ruling: Belief) -> Verdict | None:
        """The verdict on a question that models have decided without people, if they may."""
        return None

    def describe(self, context: Context) -> str:
        """For staff and exports: what was asked, where an item has several questions."""
        return ""

    def read_form(self, data: QueryDict) -> Any:
        """The controls as a staff page posts them, in the form that the API takes."""
        try:
            return json.loads(data.get("said", ""))
        except (ValueError, RecursionError):
            raise ValidationError(_("Give an answer first.")) from None

    @abstractmethod
    def read_cell(self, text: str) -> Any:
        """A spreadsheet cell, in the form that the API takes."""

    @abstractmethod
    def clean(self, given: Any, *, revision: int | None = None, unsure: bool = False) -> Value:
        """The value to store, or ValidationError. `revision` is that of the form they saw."""

    def require_fit(self, value: Value, read_context: Callable[[], Context]) -> None:  # noqa: B027
        """Where questions are of several kinds: refuse a volunteer's answer to another kind."""

    @abstractmethod
    def plain(self, value: Value) -> Any:
        """A stored value in the form that the API takes."""

    @abstractmethod
    def words(self, value: Value) -> list[str]:
        """A stored value as people read it."""

    def headings(self, value: Value, context: Context) -> list[str]:
        """What the dashboard counts a result under, where there are no `options`."""
        return []

    def field_of(self, context: Context) -> str:
        return self.field

    def stated(self, value: Value, context: Context) -> list[Any]:
        """The values of the statements that a result becomes. "" says that none applies."""
        return [*self.words(value)] or [""]

    def carry_back(  # noqa: B027
        self, context: Context, value: Value | None, *, accepted: bool, confidence: float | None
    ) -> None:
        """Pass a result on to what was asked about. It is repeated, and None takes it back."""

    def is_complete(self, value: Value) -> bool:
        """Whether it answers all that is asked today."""
        return bool(value)

    def has_bearing(self, value: Value) -> bool:
        """Whether it answers any of it."""
        return self.is_complete(value)

    def reachable(self, rule: StoppingRule) -> float:
        """The accuracy at which questions settle: less than wanted, if nobody can reach it."""
        return rule.accuracy

    @abstractmethod
    def closeness(self, value: Value, known: Value) -> float:
        """From 0, nothing in common, to 1, the same."""

    def agrees(self, value: Value, other: Value) -> bool:
        """Whether a value counts as right beside a known one, a result or someone else's."""
        return self.closeness(value, other) == 1

    def upholds(self, result: Value, certain: Value) -> bool:
        """Whether a result allows for what someone knows for certain. If not, staff decide."""
        return self.agrees(certain, result)

    def amended(self, result: Value, certain: Value) -> Value:
        """What it becomes when staff take that person's word."""
        return certain

    def confirms(self, value: Value, other: Value) -> bool:
        """Whether someone else's answer earns this one the bonus. Vagueness must not help."""
        return self.agrees(value, other)

    def reward(self, value: Value, known: Value) -> float:
        """The multiple of a right answer's points that it earns on gold."""
        return self.closeness(value, known)

    @abstractmethod
    def traits(self, values: Sequence[Value]) -> NDArray[np.float64]:
        """Values as rows of marks from 0 to 1, with NaN for all that they do not say.

        Quizzes are balanced on these, and standing measures how they follow the truth's.
        """

    @property
    def chance(self) -> float:
        """The `grade` of someone who does not look."""
        return 0.0

    def grade(self, values: Sequence[Value], known: Sequence[Value]) -> float:
        """A whole quiz, from 0 to 1."""
        return sum(map(self.closeness, values, known)) / len(values)

    @abstractmethod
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
        """Merge one question's answers. This runs in every request."""

    @abstractmethod
    def refit(self, evidence: Evidence, *, rule: StoppingRule) -> Refit:
        """Learn from all answers at once. This runs in the background."""

    @property
    def prompts(self) -> list[tuple[str, str]]:
        """Names and descriptions that the model compares pictures with."""
        return []

    @property
    def legend(self) -> list[tuple[str, str]]:
        """Those of them that are explained to volunteers before they play."""
        return self.prompts

    @property
    def has_model(self) -> bool:
        return type(self).predict is not Game.predict

    def predict(self, lesson: Lesson) -> list[Prediction]:
        """Train, and predict each question with a model that did not train on it."""
        return []

    @abstractmethod
    def result(self, belief: Belief) -> Value:
        """The value that a belief comes to. It has to survive `plain` and then `clean`."""

    @abstractmethod
    def shares(self, belief: Belief) -> dict[str, float]:
        """A belief as people read it: each possibility's probability."""

    @abstractmethod
    def tally(self, values: Sequence[Value]) -> Belief:
        """The plain share of votes, with nobody weighed."""

    @abstractmethod
    def distance(self, first: Belief, second: Belief) -> float:
        """From 0, the same belief, to 1; and 1 whenever they come to different results."""
