from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from citystories import commands
from citystories.accounts.keys import issue_key, password_link
from citystories.accounts.models import Key, User
from citystories.accounts.people import ACCOUNT_ROLES, create_account


class Command(commands.Command):
    help = "Add a person and print their API token, or print a link to set their password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="create an account and print its API token")
        add.add_argument("name")
        add.add_argument("--role", choices=list(map(str, ACCOUNT_ROLES)), default="volunteer")
        link = actions.add_parser("password", help="print a one-time link to choose a password")
        link.add_argument("name")

    def handle(self, *args: Any, action: str, name: str, **options: Any) -> None:
        site = settings.SITE_URL or "http://127.0.0.1:8000"
        if action == "add":
            user = create_account(name=name, password=None, role=options["role"])
            self.stdout.write(issue_key(kind=Key.Kind.API, user=user))
            self.stderr.write(f"Choose a password at {site}{password_link(user)}", str)
        elif found := User.objects.called(name).first():
            self.stdout.write(site + password_link(found))
        else:
            raise CommandError(f'Nobody is called "{name}".')
