"""What `aggregate` and `replay` share: their options, and the table that they print."""

from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from django.core.management.base import CommandError

from citystories.commands import Command
from citystories.filetools.answers import Answers, read_answers
from citystories.tables import write_csv
from mlcore.crowd import FUSIONS, KINDS, METHODS, Fit, Merger, Votes, fit
from mlcore.crowd.result import VERIFIED_AT
from mlcore.crowd.votes import Ints


class AnswersCommand(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "answers", type=Path, help="a table of item, worker and label; join labels with ;"
        )
        parser.add_argument(
            "--kind", choices=KINDS, help="one label, many, or a number; by default, as they look"
        )

    def note(self, text: str) -> None:
        self.stderr.write(text, style_func=str)


class MergingCommand(AnswersCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--model", type=Path, metavar="FILE", help="item, and a probability column per label"
        )
        parser.add_argument("--gold", type=Path, metavar="FILE", help="known answers: item, label")
        parser.add_argument("--method", choices=METHODS, default="bayes", help="default: bayes")
        parser.add_argument(
            "--fusion", choices=FUSIONS, default="auto", help="how the model joins the crowd"
        )
        parser.add_argument(
            "--tolerance",
            type=float,
            help="for numbers, the error that confidence allows; default: half the answers' spread",
        )
        parser.add_argument(
            "--soft", action="store_true", help="add each label's probability, or a standard error"
        )

    def read(self, options: dict[str, Any]) -> Answers:
        if options["tolerance"] is not None and not 0 < options["tolerance"] < np.inf:
            raise CommandError("--tolerance is a number above 0.")
        files = {name: options[name] for name in ("kind", "gold", "model")}
        answers = read_answers(options["answers"], note=self.note, **files)
        if answers.kind == "number" and options["method"] not in ("bayes", "majority"):
            raise CommandError("For numbers, --method is bayes, or majority for the plain mean.")
        return answers

    def fit(self, answers: Answers, votes: Votes, options: dict[str, Any]) -> Fit:
        return fit(
            votes,
            kind=answers.kind,
            n_items=len(answers.items),
            n_workers=answers.n_workers,
            n_labels=len(answers.labels),
            model=answers.model,
            known=answers.known,
            **{name: options[name] for name in ("method", "fusion", "tolerance")},
        )

    def report(
        self, answers: Answers, fitted: Fit, *, soft: bool, used: Ints | None = None
    ) -> None:
        columns = ["item", "label", "confidence"]
        if used is not None:
            columns.append("answers_used")
        if soft:
            numbers = answers.kind == "number"
            columns += ["standard_error"] if numbers else [f"p_{name}" for name in answers.labels]
        rows = (row[: len(columns)] for row in _rows(answers, fitted, used))
        write_csv(cast(IO[str], self.stdout), columns, rows)
        if not fitted.verified:
            self.note(
                f"Confidence is unverified. Give --gold with {VERIFIED_AT} or more known answers "
                "to calibrate it."
            )


def _rows(answers: Answers, fitted: Fit, used: Ints | None) -> Iterator[list[Any]]:
    """Known items get their known answer. One that neither crowd nor model saw gets no label."""
    merger, proba = Merger(fitted.shared), fitted.proba.copy()
    confidence, unseen = merger.confidence(proba), np.zeros(len(proba), dtype=bool)
    if used is not None:
        unseen = (used == 0) & np.isnan(fitted.model[:, 0])
    if answers.known is not None:
        is_known = ~np.isnan(answers.known[:, 0])
        proba[is_known], confidence[is_known], unseen[is_known] = 0, 1, False
        proba[is_known, : len(answers.labels)] = answers.known[is_known]
    if answers.kind == "number":
        labels, soft = [f"{estimate:.8g}" for estimate in proba[:, 0]], proba[:, 1:]
    else:
        names, soft = np.array(answers.labels), proba
        labels = [";".join(names[chosen]) for chosen in merger.decide(proba)]
    for index, item in enumerate(answers.items):
        result = ["", ""] if unseen[index] else [labels[index], f"{confidence[index]:.4f}"]
        count = [] if used is None else [int(used[index])]
        yield [item, *result, *count, *soft[index].round(4).tolist()]
