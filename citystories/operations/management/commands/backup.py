from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.db import DatabaseError

from citystories import commands
from citystories.operations.backups.database import has_tables
from citystories.operations.backups.making import back_up, prune
from citystories.operations.backups.shelf import backups


class Command(commands.Command):
    help = "Back up the database and the media now. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--list", action="store_true", help="only list the backups")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["list"]:
            for backup in backups():
                self.stdout.write(backup.name)
            return
        try:
            if not has_tables():
                raise CommandError("There is nothing to back up. Check CITYSTORIES_HOME.")
        except DatabaseError as error:
            raise CommandError(f"Cannot open the database: {str(error).splitlines()[0]}") from error
        self.stdout.write(back_up(reason="manual").name)
        prune()
