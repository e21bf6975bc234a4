"""The envelope of OAI-PMH: a header for each record, and errors."""

from collections.abc import Callable, Iterator

from django.utils.translation import gettext as _

from citystories.archive.readers.elements import Element, find, first, local, text
from citystories.archive.readers.records import Record, Unreadable, record_of


def recognises(element: Element) -> bool:
    if local(element) == "header":
        return bool(first(element, "identifier") and first(element, "datestamp"))
    return local(element) == "record" and bool(first(element, "header/identifier"))


def read(element: Element, read_inner: Callable[[Element], list[Record]]) -> Iterator[Record]:
    """The header's identifier wins, since it is all that a later deletion will give."""
    header = next(find(element, "header"), element)
    identifier = first(header, "identifier")
    if header.get("status") == "deleted":
        yield record_of(identifier=identifier, deleted="yes")
        return
    records = [record for inner in find(element, "metadata") for record in read_inner(inner)]
    if len(records) > 1:  # the components of a finding aid
        yield from (r | {"identifier": f"{identifier}#{r.get('identifier')}"} for r in records)
        return
    record = records[0] if records else {}
    others = [record.pop("identifier", ""), record.pop("other_identifiers", "")]
    own = record_of(identifier=identifier, other_identifiers=[o for o in others if o != identifier])
    # The empty cell takes back an earlier deletion, so that it does not bin the item again.
    yield {"identifier": identifier} | record | own | {"deleted": record.get("deleted", "")}


def errors(reply: Element) -> dict[str, str]:
    """Each error's code and text."""
    return {error.get("code", ""): text(error) for error in find(reply, "error")}


def check_reply(reply: Element) -> None:
    if found := errors(reply):
        raise Unreadable(
            _("the repository answered with an error and no records (%(errors)s).")
            % {"errors": "; ".join(f"{code}: {why}".strip(": ") for code, why in found.items())}
        )
    if not any(map(recognises, reply.iter())):
        raise Unreadable(_("the repository's reply holds no records."))
