"""Dates and positions from EXIF, as suggestions: a scan's date is not the photograph's."""

from typing import Any

from citystories.archive.models import Import, Item, Media, Statement

SCHEMES = {"year": "exif_year", "place": "exif_place"}


def suggest_from_exif(run: Import, files: list[Media]) -> None:
    """Where the catalogue is silent, and once for each item, so that a rejected one stays so."""
    files = [media for media in files if media.taken_on or media.latitude is not None]
    if not files:
        return
    items = Item.objects.only("date", "latitude").in_bulk({media.item_id for media in files})
    earlier = Statement.objects.filter(item__in=items, scheme__in=SCHEMES.values())
    made = set(earlier.values_list("item", "field"))
    values: dict[tuple[int, str], Any] = {}
    for media in reversed(files):  # so that an item's first file has the last word
        item = items[media.item_id]
        if media.taken_on and not item.date:
            values[item.pk, "year"] = dict.fromkeys(("from", "to"), media.taken_on.year)
        if media.latitude is not None and item.latitude is None:
            values[item.pk, "place"] = {"latitude": media.latitude, "longitude": media.longitude}
    Statement.objects.bulk_create(
        Statement(
            item_id=item_id,
            field=field,
            scheme=SCHEMES[field],
            value=value,
            source=Statement.Source.CATALOGUE,
            origin=f"import:{run.pk}",
        )
        for (item_id, field), value in values.items()
        if (item_id, field) not in made
    )
