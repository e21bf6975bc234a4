"""The questions lead a volunteer to one category. That is their answer, and it merges as in a
hierarchy. The server keeps nothing of a round: each step gets the replies so far."""

from collections import defaultdict
from functools import cached_property
from typing import IO, Any

import numpy as np
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from crowd.games.categories.files import read_vocabulary
from crowd.games.categories.hierarchy import SHORT_LIST, Hierarchy
from crowd.games.choices import Choice
from crowd.games.protocol import Belief, Context, Lesson, Prediction, Value
from crowd.games.twenty import settings as own_settings
from mlcore.twenty import MOST_NAMED, MOST_QUESTIONS, SURE, Asker, Question

REPLIES = {"yes": True, "no": False, "unsure": None}
# How likely an item is to be "a building, but none of those listed", beside one of those.
NONE_NARROWER = 0.1


class Guided(Hierarchy):
    is_guided = True


class TwentyQuestions(Choice):
    name = "twenty-questions"
    field = "category"
    label = gettext_lazy("Twenty questions")
    summary = gettext_lazy("Volunteers find one category among hundreds, by yes and no.")
    rules = gettext_lazy(
        "Answer a few questions about each picture. “Unsure” is a good answer too, and one slip"
        " does no harm."
    )
    is_advanced = True
    settings_form = own_settings.TwentyForm
    template = "games/twenty.html"
    script = "js/games/twenty.js"
    styles = (*Hierarchy.styles, "css/twenty.css")
    merges_as = Guided
    is_guided = True
    choice: Guided
    sure = SURE

    @classmethod
    def configure(
        cls, wanted: dict[str, Any], *, current: dict[str, Any] | None, revision: int
    ) -> dict[str, Any]:
        return own_settings.configure(wanted, current=current, revision=revision)

    @classmethod
    def read_file(cls, file: IO[bytes], *, name: str, language: str = "") -> dict[str, Any]:
        return read_vocabulary(file, name=name, language=language)

    def choice_settings(self) -> dict[str, Any]:
        return {**self.settings, "multiple": False, "method": "bayes", "fusion": "bayes"}

    @cached_property
    def named(self) -> list[int]:
        """The categories that are asked for by name. A bare table of attributes spares people
        its names: they may be for experts."""
        tree = self.choice.tree
        is_alone = tree.is_top & tree.is_leaf & bool(self.settings["attributes"])
        return list(map(int, np.flatnonzero(~is_alone)))

    @cached_property
    def rows(self) -> dict[str, int]:
        """The rows of `asker`, by their ids. A question's id joins those of its rows by "+"."""
        ids = [f"is:{self.choice.keys[index]}" for index in self.named]
        ids += [f"has:{number}" for number in range(len(self.settings["attributes"]))]
        return {question: row for row, question in enumerate(ids)}

    @cached_property
    def asker(self) -> Asker:
        tree, place, attributes = self.choice.tree, self.choice.place, self.settings["attributes"]
        has = np.full((len(attributes), tree.size), 0.5)
        for marks, attribute in zip(has, attributes, strict=True):
            for side, mark in (("no", 0), ("yes", 1)):
                marks[[place[key] for key in attribute[side] if key in place]] = mark
        for node in np.argsort(tree.depth):
            for parent in tree.parents[node]:
                has[:, node] = np.where(has[:, node] == 0.5, has[:, parent], has[:, node])
        truth = np.vstack([tree.implies.T[self.named], has])
        within = defaultdict(list)
        for row, node in enumerate(self.named):
            for parent in tree.parents[node] or [-1]:
                within[parent].append(row)
        return Asker(truth, np.where(tree.is_leaf, 1.0, NONE_NARROWER), list(within.values()))

    def card(self, context: Context, prior: Belief | None) -> Any:
        return self.step(context, prior, [])

    def step(self, context: Context, prior: Belief | None, so_far: Any) -> Any:
        turn = self.asker.turn(self.replies(so_far), self.choice.own_chances(prior), sure=self.sure)
        if turn.question is not None:
            return {"question": self.wording(turn.question), "value": None, "short_list": []}
        # What the replies cannot tell apart comes to the category that holds it all.
        tree, keys = self.choice.tree, self.choice.keys
        above_all = np.asarray(tree.implies[turn.candidates].all(axis=0))
        shared = np.flatnonzero(tree.narrowest(above_all))
        level = np.flatnonzero(turn.candidates)
        return {
            "question": None,
            "value": [keys[shared[0]]] if len(shared) else None,
            "short_list": [keys[index] for index in level] if 1 < len(level) <= SHORT_LIST else [],
        }

    def replies(self, so_far: Any) -> dict[Question, bool | None]:
        try:
            found = {self.question(one["question"]): REPLIES[one["reply"]] for one in so_far}
        except (KeyError, TypeError, AttributeError):
            raise ValidationError(
                _("Each reply needs the id of its “question”, and a “reply”: yes, no or unsure.")
            ) from None
        if len(found) < len(so_far) or len(found) > MOST_QUESTIONS:
            raise ValidationError(_("Give each question once, and at most %d.") % MOST_QUESTIONS)
        return found

    def question(self, name: str) -> Question:
        return tuple(sorted(self.rows[part] for part in name.split("+", MOST_NAMED - 1)))

    def wording(self, question: Question) -> dict[str, str]:
        if (number := question[0] - len(self.named)) >= 0:
            text = self.settings["attributes"][number]["question"]
            return {"id": f"has:{number}", "text": text.removesuffix("?") + "?", "note": ""}
        *others, category = [self.choice.categories[self.named[row]] for row in question]
        if others:
            names = ", ".join(_("“%(name)s”") % other for other in others)
            return {
                "id": "+".join(f"is:{one['key']}" for one in (*others, category)),
                "text": _("Does it belong under %(names)s or “%(name)s”?")
                % {"names": names, "name": category["name"]},
                "note": "",
            }
        within = [c["name"] for c in self.choice.categories if category["key"] in c["parents"]]
        examples = _("Such as: %s") % ", ".join(within[:SHORT_LIST]) if within else ""
        return {
            "id": f"is:{category['key']}",
            "text": _("Does it belong under “%(name)s”?") % category,
            "note": category["description"] or examples,
        }

    @property
    def data(self) -> Any:
        return self.choice.data

    @property
    def options(self) -> dict[str, str]:
        return self.choice.options

    @property
    def prompts(self) -> list[tuple[str, str]]:
        return self.choice.prompts

    @property
    def legend(self) -> list[tuple[str, str]]:
        return self.choice.legend

    def predict(self, lesson: Lesson) -> list[Prediction]:
        return self.choice.predict(lesson)

    def read_cell(self, text: str) -> Any:
        return self.choice.read_cell(text)

    def clean(self, given: Any, *, revision: int | None = None, unsure: bool = False) -> Value:
        return self.choice.clean(given, revision=revision, unsure=unsure)

    def plain(self, value: Value) -> Any:
        return self.choice.plain(value)

    def stated(self, value: Value, context: Context) -> list[Any]:
        return self.choice.stated(value, context)
