"""A value is a list of regions, such as

    {"name": "horse", "box": [0.1, 0.4, 0.3, 0.25], "attributes": ["grey"],
     "relation": {"verb": "pulls", "to": 1}}

`box` is left, top, width and height in fractions of the picture, and `to` a position in the list.
"""

import unicodedata
from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

Region = dict[str, Any]

MOST_REGIONS = 12
MOST_ATTRIBUTES = 6
LONGEST_TEXT = 80
SMALLEST_SIDE = 0.005
_ROUNDING = 0.002


def clean(given: Any) -> list[Region]:
    if not isinstance(given, list) or not all(isinstance(region, dict) for region in given):
        raise ValidationError(
            _("The answer must be a list of regions, each with a name and a box.")
        )
    if len(given) > MOST_REGIONS:
        raise ValidationError(_("Draw at most %d boxes.") % MOST_REGIONS)
    return [
        {
            "name": _text(region.get("name"), _("Every box needs a name, such as “the old mill”.")),
            "box": _box(region.get("box")),
            "attributes": _attributes(region.get("attributes", [])),
            "relation": _relation(region.get("relation"), set(range(len(given))) - {position}),
        }
        for position, region in enumerate(given)
    ]


def rounded(box: Iterable[float]) -> list[float]:
    """Inside the picture, to a thousandth. A second rounding changes nothing."""
    left, top, width, height = (round(float(number), 3) for number in box)
    left, top = (min(start, 1 - SMALLEST_SIDE) for start in (left, top))
    return [left, top, min(width, round(1 - left, 3)), min(height, round(1 - top, 3))]


def _text(given: Any, if_missing: str) -> str:
    if isinstance(given, str) and len(given.strip()) > LONGEST_TEXT:
        raise ValidationError(_("Use at most %d letters in one place.") % LONGEST_TEXT)
    if not isinstance(given, str) or not any(map(str.isalnum, given)):
        raise ValidationError(if_missing)
    printable = "".join(letter if letter.isprintable() else " " for letter in given.strip())
    return unicodedata.normalize("NFC", " ".join(printable.split()))[:LONGEST_TEXT].rstrip()


def _box(given: Any) -> list[float]:
    if not (
        isinstance(given, list)
        and len(given) == 4
        and all(type(number) in (int, float) and 0 <= number <= 1 for number in given)
        and max(given[0] + given[2], given[1] + given[3]) <= 1 + _ROUNDING
    ):
        raise ValidationError(
            _("A box is [left, top, width, height], in fractions of the picture and inside it.")
        )
    if min(given[2:]) < SMALLEST_SIDE:
        raise ValidationError(_("That box is too small to see."))
    return rounded(given)


def _attributes(given: Any) -> list[str]:
    problem = _("Attributes are a list of up to %d words, such as “wooden”.") % MOST_ATTRIBUTES
    if not isinstance(given, list) or len(given) > MOST_ATTRIBUTES:
        raise ValidationError(problem)
    return list(dict.fromkeys(_text(word, problem) for word in given))


def _relation(given: Any, others: set[int]) -> dict[str, Any] | None:
    if given is None:
        return None
    problem = _("A relation has a “verb”, and in “to” the position of another box, from 0.")
    if not isinstance(given, dict) or type(given.get("to")) is not int or given["to"] not in others:
        raise ValidationError(problem)
    return {"verb": _text(given.get("verb"), problem), "to": given["to"]}
