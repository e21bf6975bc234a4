"""Text that a spreadsheet program would run as a formula is kept behind an apostrophe in CSV.

Apostrophes that the text itself starts with get one more, so that reading undoes writing exactly.
"""

import re

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_HARMLESS = re.compile(r"[+-]\d*([.,]\d+)?([eE][+-]?\d+)?")  # a signed number, or a dash
FIRST_CHARACTERS = frozenset("'=+-@\t\r")


def defuse(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def restore(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
