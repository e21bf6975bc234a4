from typing import Any

from citystories.filetools.merging import MergingCommand
from mlcore.crowd import Merger


class Command(MergingCommand):
    help = "Merge a crowd's answers, and print item, label and confidence as CSV."

    def handle(self, *args: Any, **options: Any) -> None:
        answers = self.read(options)
        fit = self.fit(answers, answers.votes, options)
        self.report(answers, fit, soft=options["soft"])
        if ties := Merger(fit.shared).tied(fit.proba).sum():
            self.note(f"Tied items ({ties}) have an arbitrary label. See them with --soft.")
