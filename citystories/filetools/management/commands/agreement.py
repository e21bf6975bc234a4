import json
from argparse import ArgumentParser
from typing import Any

from citystories.filetools.agreement_report import as_json, as_text
from citystories.filetools.answers import read_answers
from citystories.filetools.merging import AnswersCommand
from mlcore.crowd import agreement, recommend
from mlcore.crowd.probe import FEWEST_ITEMS, FEWEST_RATERS


class Command(AnswersCommand):
    help = "Report how far a crowd agrees: overall, per category and by number of raters."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
        parser.add_argument(
            "--recommend",
            action="store_true",
            help="treat the file as a probe with 5 to 10 answers an item, and recommend a setting",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        answers = read_answers(options["answers"], kind=options["kind"], note=self.note)
        given = answers.votes, answers.kind, len(answers.labels)
        advice = recommend(*given) if options["recommend"] else None
        if options["recommend"] and advice is None:
            self.note(f"A recommendation needs {FEWEST_ITEMS} items with {FEWEST_RATERS} answers.")
        report = as_json(agreement(*given), answers.labels, advice)
        self.stdout.write(json.dumps(report, indent=2) if options["json"] else as_text(report))
