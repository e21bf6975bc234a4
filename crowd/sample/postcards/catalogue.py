"""The catalogue of the sample: real places, imagined scenes."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

RIGHTS = {
    "en": "Drawing made by City-Stories as a sample. The scene and its date are imagined.",
    "fr": "Dessin réalisé par City-Stories à titre d'exemple. La scène et sa date sont imaginées.",
    "de": "Zeichnung von City-Stories, als Beispiel erstellt. Szene und Datum sind erfunden.",
}
TOPICS = ("mountains", "water", "towns", "festivals")


@dataclass(frozen=True)
class Postcard:
    identifier: str
    title: str
    description: str
    date: str
    place: str
    latitude: float | None
    longitude: float | None
    language: str
    rights: str
    file_name: str
    categories: tuple[str, ...]  # what was drawn
    topic: str
    explanation: str  # why those categories apply, in English
    caption: str  # printed on the card
    scene: str
    palette: str
    portrait: bool = False


def read_catalogue() -> tuple[Postcard, ...]:
    folder = files(__package__) / "entries"
    by_topic = [
        tomllib.loads((folder / f"{topic}.toml").read_text(encoding="utf-8")).items()
        for topic in TOPICS
    ]
    cards: list[Postcard] = []
    # The topics take turns, so that the first page of the collection is a varied one.
    for row in zip(*by_topic, strict=True):
        for topic, (scene, entry) in zip(TOPICS, row, strict=True):
            identifier = f"{len(cards) + 1:04d}"
            latitude, longitude = entry.pop("position")
            cards.append(
                Postcard(
                    identifier=identifier,
                    latitude=latitude,
                    longitude=longitude,
                    rights=RIGHTS[entry["language"]],
                    file_name=f"postcard-{identifier}.jpg",
                    categories=tuple(entry.pop("categories")),
                    topic=topic,
                    caption=entry["place"].partition(",")[0],
                    scene=scene,
                    **entry,
                )
            )
    return tuple(cards)


POSTCARDS = read_catalogue()
