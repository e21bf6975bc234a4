import math
from argparse import ArgumentParser
from collections import Counter
from typing import Any

from django.core.management.base import CommandError
from rich.console import Console
from rich.progress import Progress

from citystories.filetools.merging import MergingCommand
from mlcore.crowd import Refit, StoppingRule, Votes, replay


class Command(MergingCommand):
    help = (
        "Reveal recorded answers one at a time, as a campaign would ask for them, "
        "and print item, label, confidence and answers_used as CSV."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--budget",
            type=float,
            metavar="ANSWERS_PER_ITEM",
            help="the most to spend, on average; a model may then settle items alone",
        )
        parser.add_argument(
            "--accuracy",
            type=float,
            help=f"settle an item at this confidence; default: {StoppingRule.accuracy}, "
            "or with --budget as high as that allows",
        )
        parser.add_argument(
            "--max-answers",
            type=int,
            default=StoppingRule.max_answers,
            metavar="N",
            help="an item still unsettled after so many is disputed; default: %(default)s",
        )
        parser.add_argument("--seed", type=int, default=0, help="for the order of the answers")

    def handle(self, *args: Any, **options: Any) -> None:
        rule, budget = self.rule(options), options["budget"]
        answers = self.read(options)
        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
            bar = progress.add_task("Asking", total=budget and budget * len(answers.items))

            def refit(votes: Votes) -> Refit:
                progress.update(bar, completed=len(votes))
                return Refit(self.fit(answers, votes, options), answers.model)

            result = replay(answers.votes, refit, rule=rule, budget=budget, seed=options["seed"])
        self.report(answers, result.fit, soft=options["soft"], used=result.answers_used)
        used = result.answers_used
        summary = f"Used {used.sum()} of {len(answers.votes)} answers, {used.mean():.2f} per item."
        if rule.accuracy < 1:
            states = Counter(result.states.tolist())
            summary += (
                " Items: " + ", ".join(f"{n} {name}" for name, n in states.most_common()) + "."
            )
        self.note(summary)

    def rule(self, options: dict[str, Any]) -> StoppingRule:
        budget, accuracy = options["budget"], options["accuracy"]
        if budget is not None and not 0 <= budget < math.inf:
            raise CommandError("--budget is a number of answers per item, such as 2.5.")
        if options["seed"] < 0:
            raise CommandError("--seed is a whole number from 0 up.")
        if accuracy is None:
            accuracy = StoppingRule.accuracy if budget is None else 1.0
        alone = budget is not None and options["model"] is not None
        try:
            return StoppingRule(accuracy, options["max_answers"], model_may_settle=alone)
        except ValueError as error:
            raise CommandError(f"Check --accuracy and --max-answers: {error}.") from error
