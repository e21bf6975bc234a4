"""The jobs and periodic checks that apps declare in their `jobs.py`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeVar

from django.utils.module_loading import autodiscover_modules
from django_stubs_ext import StrOrPromise


class Progress(NamedTuple):
    done: int = 0
    total: int = 0
    note: str = ""


class JobError(Exception):
    """A failure that another try would not mend. Its message is shown to staff."""


Steps = TypeVar("Steps", bound=Callable[..., Iterator[Progress]])
Check = Callable[[], object]


@dataclass(frozen=True)
class Definition:
    steps: Callable[..., Iterator[Progress]]
    title: StrOrPromise
    lane: str
    priority: int
    speaks: bool


_definitions: dict[str, Definition] = {}
_checks: dict[Check, float] = {}


def job(
    name: str,
    title: StrOrPromise,
    *,
    lane: str = "general",
    priority: int = 0,
    speaks: bool = False,
) -> Callable[[Steps], Steps]:
    """Declare a job. Admins see its `title`, and a higher priority runs first.

    The lane "model" has its own process, so that hours of embedding hold up nothing else.
    A job works in English, unless it `speaks` to whoever started it, in their language.
    """

    def register(steps: Steps) -> Steps:
        _definitions[name] = Definition(steps, title, lane, priority, speaks)
        return steps

    return register


def every(seconds: float) -> Callable[[Check], Check]:
    """Declare a quick check that the schedule repeats. Long work belongs in a job it starts."""

    def register(check: Check) -> Check:
        _checks[check] = seconds
        return check

    return register


@cache
def _discover() -> None:
    autodiscover_modules("jobs")


def definition(name: str) -> Definition:
    _discover()
    return _definitions[name]


def title_of(name: str) -> str:
    """The list of past jobs may name one that an upgrade has removed."""
    _discover()
    return str(_definitions[name].title) if name in _definitions else name


def checks() -> dict[Check, float]:
    _discover()
    return _checks
