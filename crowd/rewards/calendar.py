"""Days and weeks as whole numbers, in the site's time zone."""

from django.utils import timezone


def today() -> int:
    return timezone.localdate().toordinal()


def week_of(day: int) -> int:
    """That week's Monday. Day 1 was a Monday."""
    return day - (day - 1) % 7
