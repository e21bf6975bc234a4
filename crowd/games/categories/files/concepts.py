"""What both readers give. Concepts go by the file's own identifiers."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from citystories.archive.readers.records import Unreadable
from crowd.games.categories.settings import MAX_IN_HIERARCHY


class Concept(NamedTuple):
    name: str
    description: str
    parents: list[str]


class Vocabulary(NamedTuple):
    concepts: dict[str, Concept]
    attributes: dict[str, dict[str, bool]]  # by question, then by concept


def check_count(count: int) -> None:
    if count > MAX_IN_HIERARCHY:
        raise Unreadable(
            _("it has more than %d categories. Export only the branch that you need.")
            % MAX_IN_HIERARCHY
        )
