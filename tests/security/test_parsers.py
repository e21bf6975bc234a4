"""Our parsers read whatever they are given, or refuse it in words. None fails otherwise.

Inputs are good examples with some damage, since pure noise stops at a parser's first line.
For a longer run, set FUZZ_EXAMPLES and FUZZ_SEED.
"""

import io
import json
import os
from contextlib import suppress
from dataclasses import fields
from functools import cache
from urllib.parse import urlencode

import pytest
from django.core.exceptions import ValidationError
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from citystories.archive.values.dates import read_date
from citystories.archive.values.marks import read_embargo
from citystories.archive.values.positions import read_pair, read_position
from citystories.explore.query import Query, matching_items
from citystories.tables import TableError, read_table
from citystories.tables.xlsx import write_xlsx
from crowd.games import GAMES
from crowd.games.categories.files import read_vocabulary


def fuzz(**strategies):
    profile = settings(
        max_examples=int(os.environ.get("FUZZ_EXAMPLES", "30")),
        derandomize=False,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    seeded = seed(int(os.environ.get("FUZZ_SEED", "1")))
    return lambda test: seeded(profile(given(**strategies)(test)))


ODD = [*"\"'\\,;|\t\n\r-+./:°()[]{}<>&#%*?0²٣İß\ufeff", "9" * 30, "9" * 5000, "1e999", "nan", ""]
PIECES = st.sampled_from(ODD) | st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=3)


@st.composite
def damaged(draw, *examples):
    text = draw(st.sampled_from(examples))
    for _ in range(draw(st.integers(0, 3))):
        at, piece = draw(st.integers(0, len(text))), draw(PIECES)
        piece = piece.encode() if isinstance(text, bytes) else piece
        text = text[:at] + piece + text[at + draw(st.integers(0, 3)) :]
    return text


DATES = [
    "1910-1915",
    "ca. 1920er",
    "31.12.1999",
    "XIXe siècle",
    "before 1900",
    "2030-02-28",
    "191?",
]
POSITIONS = ["46.2, 7.4", "46°12'30\"N 7°21'E", "POINT(7.4 46.2)", "lat: 46,2; lon: -7,4"]


@fuzz(text=damaged(*DATES))
def test_a_date_runs_forward_or_is_none(text):
    first, last, _approximate = read_date(text) or (None, None, False)
    assert first is None or last is None or first <= last
    read_embargo(text)


@fuzz(pair=damaged(*POSITIONS), degrees=damaged("46.2", "7°21'30\" W"))
def test_a_position_is_on_earth_or_is_none(pair, degrees):
    for latitude, longitude in filter(None, [read_pair(pair), read_position(degrees, degrees)]):
        assert abs(latitude) <= 90 and abs(longitude) <= 180


def workbook():
    write_xlsx(file := io.BytesIO(), ["id", "title"], [["1", "Mill"]])
    return file.getvalue()


TABLE = 'id;title;year\r\n1;"Mill; ""old""\nwheel";1910\r\n2;Gare de Genève;\r\n'


@fuzz(content=damaged(*map(TABLE.encode, ["utf-8", "utf-16", "cp1252"]), workbook()))
def test_a_table_has_distinct_columns_and_full_rows_or_is_refused(tmp_path, content):
    (path := tmp_path / "table.csv").write_bytes(content)
    with suppress(TableError):
        table = read_table(path)
        assert len(set(table.columns)) == len(table.columns)
        assert all(len(row.cells) == len(table.columns) for row in table.rows)


PARAMETERS = {
    "q": damaged('"old mill" -river', "gare OR genève 1910", "mill*"),
    "years": damaged("1900-1950"),
    "area": damaged("6,46,7,47"),
    "near": damaged("46.2,7.4"),
    "km": damaged("5"),
    "decade": damaged("1910"),
    "period": damaged("1910"),
    "titled": damaged("1"),
}
PARAMETER = st.sampled_from([field.name for field in fields(Query)]).flatmap(
    lambda name: st.tuples(st.just(name), PARAMETERS.get(name, damaged("town")))
)


@fuzz(words=PARAMETERS["q"], others=st.lists(PARAMETER, max_size=2))
def test_a_search_survives_its_own_address_and_runs_or_is_refused(db, words, others):
    with suppress(ValidationError):
        query = Query.parse(urlencode([("q", words), *others]))
        assert str(Query.parse(str(query))) == str(query)
        assert matching_items(query, user=None).count() == 0


ANSWERS = {
    "categories": ["place", "person"],
    "year": {"from": 1910, "to": 1915, "clue": None},
    "location": {"latitude": 46.2, "longitude": 7.4, "radius": 50, "direction": 90},
    "tags": ["mill", "Old wheels"],
    "validator": "yes",
    "rapid": "no",
    "twenty-questions": ["Church"],
    "regions": [
        {"name": "horse", "box": [0.1, 0.4, 0.3, 0.2], "relation": {"verb": "pulls", "to": 1}},
        {"name": "cart", "box": [0.5, 0.4, 0.3, 0.2], "attributes": ["grey"]},
    ],
    "explain": {"relevance": 1, "clarity": 2, "plausibility": 0, "duplicate": False},
}
JSON = st.recursive(
    st.sampled_from([None, True, 0, -1, 0.5, 1e308, 10**400, "", " ", "²"]) | PIECES,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(PIECES, inner, max_size=2),
    max_leaves=4,
)


@st.composite
def altered(draw, value):
    """With one part, at any depth, replaced by any JSON."""
    if not (value and isinstance(value, list | dict) and draw(st.integers(0, 4))):
        return draw(JSON)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[key] = draw(altered(value[key]))
    return copy


@cache
def game_called(name):
    return GAMES[name](GAMES[name].configure({}, current=None, revision=1))


@pytest.mark.parametrize("name", GAMES)
@fuzz(data=st.data())
def test_an_answer_or_a_cell_can_be_stored_and_shown_or_is_refused(name, data):
    game, good = game_called(name), ANSWERS[name]
    assert game.clean(good)
    cell = data.draw(damaged(json.dumps(good), "place; person", "yes", DATES[0], POSITIONS[0]))
    answer, unsure = data.draw(altered(good)), data.draw(st.booleans())
    for read in lambda: answer, lambda: game.read_cell(cell):
        with suppress(ValidationError):
            value = game.clean(read(), unsure=unsure)
            json.dumps([value, game.plain(value)], allow_nan=False)
            assert all(map(str, game.words(value)))


SKOS = "http://www.w3.org/2004/02/skos/core#"
TURTLE = f"""@prefix s: <{SKOS}> .
<a> a s:Concept; s:prefLabel "Building"@en, "Bau"@de; s:narrower <b> .
<b> s:prefLabel "Mill"; s:definition "It grinds."@en; s:broader <a> ."""
RDF = f"""<?xml version="1.0" encoding="utf-8"?>
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{SKOS}">
<Concept r:about="a"><prefLabel xml:lang="en">Building</prefLabel></Concept>
<Concept r:about="b"><prefLabel>Mill</prefLabel><broader r:resource="a"/></Concept></r:RDF>"""


@fuzz(text=damaged(TURTLE, RDF, "name,parent,round\nBuilding,,no\nMill,Building,yes\n"))
def test_a_vocabulary_names_its_own_parents_or_is_refused(text):
    with suppress(ValidationError):
        categories = read_vocabulary(io.BytesIO(text.encode()), name="terms")["categories"]
        names = {category["name"] for category in categories}
        assert all(set(category["parents"]) <= names for category in categories)
        GAMES["categories"].configure({"categories": categories}, current=None, revision=1)
