"""Which row names the columns, and what they are called."""

import statistics
import unicodedata
from collections.abc import Collection, Sequence


def name_key(name: str) -> str:
    """A column name without case, accents, spaces and punctuation: `File_Name` is `filename`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def find_header(rows: Sequence[Sequence[str]], expect: Collection[str]) -> int:
    """The position of the header among a table's first non-empty rows.

    Titles, export notes and group names above it fill few cells, or start with `# `.
    Where shape alone misleads, the row that holds the `expect`ed names wins.
    """
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    # One overlong row must not make the header look narrow.
    widest = min(max(filled), max(len(rows[-1]), statistics.median_high(map(len, rows))))

    def is_preamble(position: int) -> bool:
        first = rows[position][0]
        if first.startswith("# ") and filled[position] < widest:
            return True
        return filled[position] * 2 <= widest and (widest > 2 or bool(first.strip()))

    by_shape = next(position for position in range(len(rows)) if not is_preamble(position))
    keys = {name_key(name) for name in expect}
    hits = [len({name_key(cell) for cell in row} & keys) for row in rows[: by_shape + 2]]
    if max(hits) >= max(2, hits[by_shape] + 1):
        return hits.index(max(hits))
    return by_shape


def column_names(header: Sequence[str]) -> list[str]:
    """Call a blank third name `column 3`, and a second `title` `title (2)`."""
    given = [unicodedata.normalize("NFC", cell.replace("\0", "")).strip() for cell in header]
    names: list[str] = []
    for position, name in enumerate(given, 1):
        stem = candidate = name or f"column {position}"
        copy = 1
        while candidate in names or (candidate != name and candidate in given):
            copy += 1
            candidate = f"{stem} ({copy})"
        names.append(candidate)
    return names
