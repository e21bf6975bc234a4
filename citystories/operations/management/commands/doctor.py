from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from citystories import commands
from citystories.operations.doctor import examine


class Command(commands.Command):
    help = "Check the installation, and say how to mend what is wrong. It changes no data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--mail", metavar="ADDRESS", help="also send a test e-mail")

    def handle(self, *args: Any, mail: str | None, **options: Any) -> None:
        problems = 0
        for finding in examine(mail_to=mail):
            self.stdout.write(f"{'ok     ' if finding.is_fine else 'PROBLEM'}  {finding.text}")
            problems += not finding.is_fine
        if problems:
            raise CommandError(f"Problems found: {problems}.")
