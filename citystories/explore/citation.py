"""How to cite an item."""

from django.utils.translation import gettext as _

from citystories.archive.models import Item
from citystories.curation.current import Current


def citation_of(item: Item, now: Current, address: str) -> str:
    """Brackets mark a date that is not the catalogue's, as cataloguers mark what they supply."""
    date = f"[{now.date}]" if now.date and "year" in now.origins else now.date
    parts = [
        item.creator,
        _("“%(title)s”") % {"title": now.title.rstrip(". ")} if now.title else _("[Untitled]"),
        date or _("No date"),
        f"{item.collection.title}, {item.identifier}",
    ]
    return " ".join(
        [*(" ".join(part.split()).removesuffix(".") + "." for part in parts if part), address]
    )
