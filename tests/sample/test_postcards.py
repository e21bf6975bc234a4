import csv
import unicodedata
from collections import Counter
from pathlib import Path

from PIL import Image

from crowd.sample.postcards import COLUMNS, POSTCARDS, draw_postcard, write_sample
from crowd.sample.postcards.lettering import letter
from crowd.sample.postcards.palettes import PALETTES
from crowd.sample.postcards.pen import Pen
from crowd.sample.postcards.scenes import SCENES


def test_the_catalogue_covers_three_languages_and_five_categories() -> None:
    categories = Counter(name for card in POSTCARDS for name in card.categories)

    assert Counter(card.language for card in POSTCARDS) == {"en": 20, "fr": 20, "de": 20}
    assert set(categories) == {"place", "object", "person", "event", "tradition"}
    assert min(categories.values()) >= 10
    assert sum(len(card.categories) == 2 for card in POSTCARDS) >= 20


def test_every_card_has_its_own_identifier_title_and_scene() -> None:
    assert [card.identifier for card in POSTCARDS] == [f"{n:04d}" for n in range(1, 61)]
    assert len({card.title for card in POSTCARDS}) == 60
    assert sorted(card.scene for card in POSTCARDS) == sorted(SCENES)


def test_every_entry_says_in_its_language_that_it_is_a_drawing() -> None:
    word = {"en": "Drawing", "fr": "Dessin", "de": "Zeichnung"}

    assert all(word[card.language] in card.rights for card in POSTCARDS)


def test_every_place_lies_in_western_europe() -> None:
    assert all(42 < card.latitude < 59 and -8 < card.longitude < 17 for card in POSTCARDS)


def test_the_sample_is_written_without_giving_its_answers_away(tmp_path: Path) -> None:
    catalogue = write_sample(tmp_path / "sample")

    with catalogue.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert tuple(rows[0]) == COLUMNS
    assert not {"categories", "explanation"} & set(rows[0])
    for row, card in zip(rows, POSTCARDS, strict=True):
        assert (row["identifier"], row["title"]) == (card.identifier, card.title)
        with Image.open(catalogue.parent / row["file_name"]) as picture:
            assert picture.format == "JPEG"
            assert picture.size == ((800, 1200) if card.portrait else (1200, 800))
    assert len({path.read_bytes() for path in catalogue.parent.glob("*.jpg")}) == 60


def test_a_card_is_drawn_the_same_every_time() -> None:
    assert draw_postcard(POSTCARDS[0]).tobytes() == draw_postcard(POSTCARDS[0]).tobytes()


def test_each_accent_is_drawn() -> None:
    def printed(text: str) -> bytes:
        pen = Pen.blank((60, 60), "#ffffff", PALETTES["noon"], "")
        letter(pen.at(30, 30), text, "#000000", height=24, most_width=60)
        return pen.image.tobytes()

    assert len({printed(text) for text in "eéèêëcç"}) == 7
    assert printed("ü") == printed(unicodedata.normalize("NFD", "Ü"))
