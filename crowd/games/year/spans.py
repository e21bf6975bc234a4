"""Compare one span of years with another."""

import math

Span = dict[str, int]

# The reward is CONSOLATION + JACKPOT for the very year. The timeline shows it before an answer.
JACKPOT, CONSOLATION = 5.0, 0.1


def middle(span: Span) -> float:
    return (span["from"] + span["to"]) / 2


def width(span: Span) -> int:
    return span["to"] - span["from"] + 1


def overlap(span: Span, other: Span) -> bool:
    return span["from"] <= other["to"] and other["from"] <= span["to"]


def score(span: Span, known: Span) -> float:
    """The spherical score, of a normal curve that gives two chances in three to the span.

    It is strictly proper (Gneiting and Raftery, 2007): no span earns more on average than the one
    that is believed. Unlike the interval score it is never negative, so no floor under the points
    rewards a gamble.
    """
    centre, deviation = middle(span), width(span) / 2
    years = range(known["from"], known["to"] + 1)
    height = sum(math.exp(-0.5 * ((year - centre) / deviation) ** 2) for year in years) / len(years)
    return CONSOLATION + JACKPOT * height / math.sqrt(width(span))


def written(span: Span) -> str:
    return "–".join(map(str, dict.fromkeys((span["from"], span["to"]))))


def decade(year: float) -> str:
    first = int(year) // 10 * 10
    return written({"from": first, "to": first + 9})
