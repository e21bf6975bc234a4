"""Hide a card's year, and make up three wrong ones."""

import random
import re
from collections.abc import Sequence

from django.utils import timezone

BLANK = "····"
OPTIONS = 4
# A year this close to the answer would give it away. Any other is part of the story.
TELLING = 30
# 1923, and what may cling to it: 19230803, 1923-26, 1920s, 1920er.
_YEAR = re.compile(r"(?<!\d)(\d{3,4})(?:\d{4})?(?:[-–/]\d\d(?![\d/-]))?(?!\d)")
# '23, 3.8.23, 8/3/23, the 20s, 20er, les années 20.
_SHORT_YEAR = re.compile(
    r"(?P<before>['’]|\b\d\d?[./-]\d\d?[./-]|années |\b(?=\d0(?:['’]?s|er)\b))(?P<year>\d\d)(?!\d)",
    re.IGNORECASE,
)


def without_year(text: str, year: int) -> str:
    text = _YEAR.sub(lambda m: BLANK if abs(int(m[1]) - year) <= TELLING else m[0], text)
    short = year % 100, year % 100 // 10 * 10
    return _SHORT_YEAR.sub(lambda m: f"{m['before']}··" if int(m["year"]) in short else m[0], text)


def gap_for(years: Sequence[int]) -> int:
    """Years between options: close together in a deck on one decade, far apart over centuries."""
    return min(50, max(2, round((max(years) - min(years)) / OPTIONS)))


def options_for(year: int, gap: int, rng: random.Random) -> list[int]:
    """Evenly spaced, the right one at any place that puts none in the future."""
    now = max(year, timezone.localdate().year)
    # Near the present they move closer, or the answer would always be the last.
    gap = max(1, min(gap, (now - year) // (OPTIONS - 1), (year - 1) // (OPTIONS - 1)))
    rows = [[year + (n - place) * gap for n in range(OPTIONS)] for place in range(OPTIONS)]
    return rng.choice([row for row in rows if row[-1] <= now])
