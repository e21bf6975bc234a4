"""Whatever a catalogue exports, as a table: one row a record, in columns that an import knows."""

from citystories.archive.readers.reading import SUFFIXES, read_catalogue

__all__ = ["SUFFIXES", "read_catalogue"]
