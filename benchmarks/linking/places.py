"""How many items get a suggested position from their words, and how many of those are right."""

import sys

from benchmarks.linking.catalogues import FILES, link, make_collection, read_catalogue
from citystories.archive.models import Statement
from citystories.knowledge.places.gazetteer import kilometres

NEAR = 25  # km
WORDS = {
    "title and description": {"subjects": "", "place": ""},
    "and subjects": {"place": ""},
    "and the place in words": {},
}


def measure(rows, options):
    collection = make_collection([fields for fields, _ in rows], look_up=bool(options.endpoint))
    link(collection)
    suggested = Statement.objects.filter(item__collection=collection, field="place")
    values = dict(suggested.values_list("item__identifier", "value"))
    outcomes = []
    for number, (fields, truth) in enumerate(rows):
        if truth:
            value = values.get(str(number))
            distance = value and kilometres(truth, (value["latitude"], value["longitude"]))
            outcomes.append(distance)
            if options.errors and (distance is None or distance > NEAR):
                print(distance and round(distance), fields["title"][-110:], file=sys.stderr)
    placed = [distance for distance in outcomes if distance is not None]
    return {
        "items_with_coordinates": len(outcomes),
        "placed": round(len(placed) / len(outcomes), 3),
        "within_25_km": round(sum(distance <= NEAR for distance in placed) / len(placed), 3),
    }


def run(options):
    results = {}
    for name in FILES:
        rows = list(read_catalogue(options.data, name))
        for part in options.parts:
            chosen = rows[part == "held_out" :: 2]
            measured = []
            for words, blanks in WORDS.items():
                some = [(fields | blanks, truth) for fields, truth in chosen]
                if some not in measured:
                    measured.append(some)
                    results[f"{part} {name}, {words}"] = measure(some, options)
    return results
