"""Columns that restrict an item. In doubt they restrict: a wrong guess here would be a leak."""

import datetime
import re

from citystories.archive.values import is_blank
from citystories.archive.words import fold

_NO = {"no", "n", "non", "nein", "false", "faux", "falsch", "f", "0", "0 0", "keine", "aucun"}
_YES = {"yes", "y", "oui", "ja", "j", "true", "vrai", "wahr", "t", "1", "1 0", "x"}
_OPEN = {"public", "publique", "offentlich", "external", "extern", "externe", "open", "ouvert"}
_OPEN |= {"offen", "frei", "libre", "published", "publie", "veroffentlicht", "shown", "online"}
_CLOSED = re.compile(
    r"\b(intern(al|e)?|privat|private|privee?|hidden|masquee?|restricted|restreint|gesperrt"
    r"|confidenti[ae]l|vertraulich|closed|unpublished|draft|staff only|incommunicable"
    r"|(not|non|nicht) ?(publi[ceq]\w*|published|offentlich|communicable|diffusable"
    r"|frei\w*|benutzbar))(access)?\b"
)
_LAPSED = {"expired", "lifted", "expire", "echu", "leve", "abgelaufen", "aufgehoben"}
FOREVER = datetime.date(9999, 12, 31)


def is_marked(text: str) -> bool:
    """In a column such as "internal" or "sensitive", anything but a no is a yes."""
    return not is_blank(text) and fold(text) not in _NO | _OPEN


def is_yes(text: str) -> bool:
    return fold(text) in _YES


def says_closed(text: str) -> bool:
    """In a column such as "access" or "public": a no, or a word such as "internal"."""
    return fold(text) in _NO or bool(_CLOSED.search(fold(text)))


def read_embargo(text: str) -> datetime.date | None:
    """The first day on which an item may be shown. `FOREVER` if that cannot be read.

    A year lasts to its end. Of `03/04/2040`, the later reading counts.
    """
    if not is_marked(text) or fold(text) in _LAPSED:
        return None
    if re.fullmatch(r"[12]\d{3}", text):
        return datetime.date(int(text) + 1, 1, 1)
    days = []
    for form in ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y"):
        try:
            days.append(datetime.datetime.strptime(re.split("[T ]", text)[0], form).date())
        except ValueError:
            continue
    return max(days, default=FOREVER)
