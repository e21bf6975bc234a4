"""American places that have a postal address, but too few inhabitants for the gazetteer."""

from collections.abc import Iterable
from functools import cache

from django.conf import settings

from citystories.knowledge.places.gazetteer import Area, Town, place_key


def hamlets_called(key: str, areas: Iterable[Area]) -> list[Town]:
    """Only within a state: there is a hamlet somewhere for nearly every word."""
    if settings.GAZETTEER == "off":
        return []
    states = [_hamlets(area.part) for area in areas if area.country == "US" and area.part]
    return [hamlets[key] for hamlets in states if key in hamlets]


@cache
def _hamlets(state: str) -> dict[str, Town]:
    import zipcodes

    own: dict[str, Town] = {}
    served: dict[str, Town] = {}  # by the post office of another place, whose position they get
    for code in zipcodes.filter_by(state=state):
        north, east = float(code["lat"] or 0), float(code["long"] or 0)
        if north and code["zip_code_type"] in ("STANDARD", "PO BOX"):
            for name in (code["city"], *code["acceptable_cities"]):
                towns = own if name == code["city"] else served
                towns[place_key(name)] = Town(name, "US", state, 0, north, east, True)
    return served | own
