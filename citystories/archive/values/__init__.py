"""Values as cataloguers write them. What cannot be read is left unread, never guessed."""

from citystories.archive.values.dates import Dating, read_date, read_years
from citystories.archive.values.positions import read_pair, read_position
from citystories.archive.values.text import is_blank, plain_text

__all__ = [
    "Dating",
    "is_blank",
    "plain_text",
    "read_date",
    "read_pair",
    "read_position",
    "read_years",
]
