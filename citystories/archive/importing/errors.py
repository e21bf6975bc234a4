"""How an import says that something is wrong."""

from typing import NamedTuple

from django.core.exceptions import ValidationError


class ImportRefused(ValidationError):
    """The import cannot go ahead at all. The message names the cause and the way out."""


class Problem(NamedTuple):
    """One row or picture that did not go in as it stands. The rest of the import goes on."""

    file: str
    row: int | None
    cause: str
    # The rest is for pairing by hand, and named as the fields of `ImportProblem`.
    lacks: str = ""
    identifier: str = ""
    title: str = ""
    wanted: str = ""
    place: tuple[str, ...] = ()
