from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.db import DatabaseError

from citystories import commands
from citystories.operations.backups.restoring import find, restore


class Command(commands.Command):
    help = "Put a backup in the place of the database and the media. Stop the site first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help='one from `backup --list`, or "latest"')
        parser.add_argument(
            "--discard-present", action="store_true", help="do not back up the present state first"
        )

    def handle(self, *args: Any, name: str, discard_present: bool, **options: Any) -> None:
        backup = find(name)
        try:
            replaced = restore(backup=backup, discard_present=discard_present)
        except DatabaseError as error:
            raise CommandError(f"Cannot open the database: {str(error).splitlines()[0]}") from error
        self.stdout.write(f"Restored {backup.name}. Start the site again.")
        if replaced:
            self.stdout.write(f"To undo this: citystories restore {replaced.name}")
