"""Whatever a catalogue exports, as a table."""

from citystories.tables import SUFFIXES
from citystories.tables import read_table as read_catalogue

__all__ = ["SUFFIXES", "read_catalogue"]
