"""The two questions of OAI-PMH 2.0 that a harvest asks."""

import io
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.utils import timezone
from django.utils.translation import gettext as _
from lxml import etree

from citystories.archive.fetching import MAX_SECONDS, FetchError, fetch
from citystories.archive.readers import oai
from citystories.archive.readers.elements import Element, find, first, local
from citystories.archive.readers.records import Unreadable
from citystories.archive.readers.xml_files import Malformed, parse_xml

_ARGUMENTS = {"verb", "metadataPrefix", "set", "from", "until", "resumptionToken", "identifier"}
# XML forbids them, and one in a single record would block the whole repository.
_CONTROLS = re.compile(rb"[\x01-\x08\x0b\x0c\x0e-\x1f]")


class TokenExpired(Exception):
    pass


class Repository(NamedTuple):
    name: str
    now: datetime
    has_seconds: bool
    keeps_deletions: bool


class Listed(NamedTuple):
    identifier: str
    is_deleted: bool
    xml: bytes


class Page(NamedTuple):
    records: list[Listed]
    token: str  # empty on the last page
    total: int


def split_address(url: str) -> tuple[str, dict[str, str]]:
    """People paste the address of a whole request: its base, and its OAI-PMH arguments."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return url, {}
    query = parse_qsl(parts.query)
    others = urlencode([pair for pair in query if pair[0] not in _ARGUMENTS])
    return parts._replace(query=others, fragment="").geturl(), dict(query)


def identify(url: str, *, seconds: float = MAX_SECONDS) -> Repository:
    reply = _ask(url, {"verb": "Identify"}, seconds)
    _refuse_errors(reply)
    now = timezone.now()
    with suppress(ValueError):
        stated = datetime.fromisoformat(first(reply, "responseDate"))
        now = stated if stated.tzinfo else stated.replace(tzinfo=UTC)
    return Repository(
        first(reply, "Identify/repositoryName"),
        now,
        "hh" in first(reply, "Identify/granularity"),
        first(reply, "Identify/deletedRecord") == "persistent",
    )


def list_records(url: str, arguments: dict[str, str]) -> Page:
    reply = _ask(url, {"verb": "ListRecords", **arguments}, MAX_SECONDS)
    codes = oai.errors(reply)
    if "badResumptionToken" in codes:
        raise TokenExpired
    if codes.keys() == {"noRecordsMatch"}:
        return Page([], "", 0)
    _refuse_errors(reply)
    if next(find(reply, "ListRecords"), None) is None:
        raise FetchError(_("The repository's reply holds no list of records."), transient=True)
    records = [
        Listed(
            first(record, "header/identifier"),
            next(find(record, "header")).get("status") == "deleted",
            etree.tostring(record, encoding="utf-8", with_tail=False),
        )
        for record in find(reply, "ListRecords/record")
        if oai.recognises(record)
    ]
    token = next(find(reply, "ListRecords/resumptionToken"), etree.Element("none"))
    total = re.fullmatch(r"\d{1,9}", token.get("completeListSize", ""))
    return Page(records, (token.text or "").strip(), int(total[0]) if total else 0)


def _ask(url: str, arguments: dict[str, str], seconds: float) -> Element:
    content = fetch(url, params=arguments, seconds=seconds).content
    try:
        reply = parse_xml(io.BytesIO(_CONTROLS.sub(b" ", content)))
    except Unreadable as error:
        message = _("The repository's reply cannot be used: %(why)s") % {"why": error}
        if b"OAI-PMH" in content[:4000] or not isinstance(error, Malformed):
            raise FetchError(message, transient=isinstance(error, Malformed)) from None
        reply = None
    if reply is None or local(reply) != "OAI-PMH":  # or a page that says "back soon"
        message = _(
            "That address does not answer as an OAI-PMH repository. They often end in /oai."
        )
        raise FetchError(message, transient=True)
    return reply


def _refuse_errors(reply: Element) -> None:
    advice = {
        "cannotDisseminateFormat": _("Choose another format; every repository has oai_dc."),
        "noSetHierarchy": _("Leave the set empty."),
    }
    if errors := oai.errors(reply):
        said = "; ".join(f"{code}: {why[:200]}".strip(": ") for code, why in errors.items())
        message = _("The repository refused (%(errors)s).") % {"errors": said}
        raise FetchError(" ".join([message, *filter(None, map(advice.get, errors))]))
