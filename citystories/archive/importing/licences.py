"""The licence filter: which new records an import lets in."""

from collections.abc import Iterable

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from citystories.archive.importing.errors import ImportRefused
from citystories.archive.values.rights import STATEMENTS, statement_for

OPEN = "open"
CHOICES = {
    OPEN: gettext_lazy("Any that allows free reuse"),
    **{key: statement.label for key, statement in STATEMENTS.items()},
}


def checked_licences(licences: Iterable[str]) -> list[str]:
    """As keys of `CHOICES`. A licence may also be given by its name or address."""
    keys = set()
    for given in map(str.strip, licences):
        if given.lower() in CHOICES:
            keys.add(given.lower())
        elif statement := statement_for(given):
            keys.add(statement.key)
        else:
            cause = _('"%(given)s" is no licence. Choose from: %(choices)s.')
            raise ImportRefused(cause % {"given": given, "choices": ", ".join(CHOICES)})
    return sorted(keys)


def admits(licences: list[str], rights_uri: str) -> bool:
    """With a filter, a record whose rights cannot be read stays out."""
    if not licences:
        return True
    statement = statement_for(rights_uri)
    return bool(
        statement and (statement.key in licences or (OPEN in licences and statement.is_open))
    )
