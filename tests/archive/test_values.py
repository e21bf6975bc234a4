import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citystories.archive.models import Item
from citystories.archive.values import plain_text, read_date, read_pair, read_position
from citystories.archive.values.languages import read_languages
from citystories.archive.values.rights import statement_for

EXACT = {
    (1910, 1910): "1910|1910-08|1910-08-03|3.8.1910|19100803|8/1910|Oct. 1, 1910|[1910].|1910.0"
    "|1er février 1910|Sommer 1910|May-June 1910|3-5 August 1910|1910-01-01T00:00:00Z|Ende 1910",
    (1930, 1936): "1930-36|1930–1936|1930/36|zwischen 1930 und 1936|de 1930 à 1936|1930, 1932, 1936"
    "|1930-08-03/1936-01-01|3 May 1930 to 5 June 1936|1930-08–1936-02",
    (1950, 1959): "1950s|années 50|les années 1950|50er Jahre|1950er|195-|195X|[195-]",
    (1950, 1969): "1950s-1960s|1950s-60s|années 50-60|1950/60er Jahre",
    (1800, 1899): "19th century|XIXe siècle|19. Jh.|1800s|18xx|nineteenth century",
    (1850, 1899): "2. Hälfte 19. Jahrhundert|seconde moitié du XIXe siècle",
    (1800, 1999): "19th-20th century",
    (None, 1878): "vor 1878|before 1878|avant 1878|-1878|not after 1878|1878 (vor)|../1878",
    (1878, None): "nach 1878|après 1878|1878-|not before 1878|1878 or later|1878/..",
    (1920, 1929): "1920er-Jahre|the 20s",
    (1920, 1939): "années 20-30",
    (1908, 1909): "1908/09",
    (1999, 2000): "1999/00",
    (1908, 1908): "1908/03|1908/09/12",
    (1939, 1939): "Dec-39|01-Sep-39",
}
APPROXIMATE = {
    (1915, 1915): "ca. 1915|c1915|vers 1915|um 1915|1915?|1915~|[1915?]|1915 (wahrscheinlich)",
    (1930, 1939): "circa 1930s|[193-?]",
    (1957, 1959): "late 1950s|fin des années 50",
    (1900, 1932): "early 20th century|early 1900s",
    (1880, 1899): "Ende 19. Jh.",
}


def spelled(dates, approximate):
    return [(t, (*years, approximate)) for years, texts in dates.items() for t in texts.split("|")]


@pytest.mark.parametrize(("text", "dating"), spelled(EXACT, False) + spelled(APPROXIMATE, True))
def test_dates_are_read_as_cataloguers_write_them(text, dating):
    assert read_date(text) == dating


@pytest.mark.parametrize(
    "text",
    [
        "1936-1930",
        "1936-30",
        "4599",
        "2098",
        "0",
        "14580",
        "Dec-12",
        "3/4/12",
        "Moscow, Idaho",
        "Box 1910",
        "1910 BC",
        "nicht 1910",
        "1910 (Abzug 1950)",
        "12. Mai",
        "39",
        "late 1900s",
    ],
)
def test_other_dates_are_not_guessed(text):
    assert read_date(text) is None


@given(st.lists(st.sampled_from([*"-/.,?([ 0123456789", "1910", "May", "vor", "th", "s", "xix"])))
def test_no_text_breaks_the_readers_or_gives_a_backward_range(pieces):
    text = "".join(pieces)
    first, last, _approximate = read_date(text) or (None, None, False)
    assert (first or 0) <= (last or 9999)
    assert abs((read_pair(text) or (0, 0))[0]) <= 90


@pytest.mark.parametrize(
    "text",
    [
        *("46.5, -6.25", "46,5; -6,25", "46.5 -6.25", "46.5,-6.25", "(46.5, -6.25)"),
        *("46.5, -6.25 (town centre)", "46.5,-6.25 approximate", "lon: -6.25, lat: 46.5"),
        *("N 46 30 00, W 6 15 00", "46:30:00N 6:15:00W"),
        *("46°30'N 6°15'W", "6° 15′ 0″ W, 46° 30′ 0″ N", "N 46.5 W 6.25", "east=-6.25; north=46.5"),
    ],
)
def test_both_coordinates_are_read_from_one_cell(text):
    assert read_pair(text) == (46.5, -6.25)


def test_only_a_whole_position_on_the_globe_is_read():
    assert read_position("46,2", "-6.15e0") == (46.2, -6.15)
    for pair in [("46.2", ""), ("nan", "6"), ("91", "6"), ("about 46", "6"), ("46°N", "6°O")]:
        assert read_position(*pair) is None
    assert read_pair("46,2") is read_pair("46.2") is read_pair("46.2, 6.1, 7.3") is None


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("CC BY-SA 3.0 DE", "/licenses/by-sa/3.0/de/"),
        ("CC-BY", "/licenses/by/"),
        ("Creative Commons Namensnennung - Nicht kommerziell 4.0", "/licenses/by-nc/4.0/"),
        ('<a href="http://creativecommons.org/licenses/by/4.0/deed.de">x</a>', "/by/4.0/"),
        ("Domaine public", "/publicdomain/mark/1.0/"),
        ("No known restrictions on publication.", "/NKC/1.0/"),
        ("https://rightsstatements.org/page/InC-EDU/1.0/?language=en", "/vocab/InC-EDU/1.0/"),
    ],
)
def test_rights_become_standard_statements(text, ending):
    assert statement_for(text).uri.endswith(ending)


@pytest.mark.parametrize("text", ["Not in the public domain", "CC BY; In copyright", "Ask us", ""])
def test_other_rights_are_not_guessed(text):
    assert statement_for(text) is None


def test_languages_become_codes():
    assert read_languages("fre; German, Französisch|eng") == "fr; de; en"
    assert (read_languages("und"), read_languages("Patois")) == ("", "Patois")


def test_markup_goes_and_angle_brackets_stay():
    assert plain_text("<p>Caf&amp;eacute; <b>Bar</b></p><p>R&notes</p>") == "Café Bar\nR&notes"
    assert plain_text("<illegible> a < b") == "<illegible> a < b"


def values(*fields, slug="town"):
    return list(Item.objects.filter(collection__slug=slug).order_by("pk").values_list(*fields))


def test_a_date_may_be_spread_over_columns(imported, sheet):
    header = "id,Jahr von,Jahr bis,Datierungszusatz"
    imported(sheet(header, "a,1910,1915,", "b,1878,,vor", "c,1920,,um", "d,,1900,", "e,0,NA,um"))
    assert values("date", "year_from", "year_to", "date_is_approximate") == [
        ("1910–1915", 1910, 1915, False),
        ("vor 1878", None, 1878, False),
        ("um 1920", 1920, 1920, True),
        ("–1900", None, 1900, False),
        ("", None, None, False),
    ]


def test_blanks_and_lists_are_tidied_and_an_unread_date_is_reported(imported, sheet):
    report = imported(sheet("id,date,creator,subjects", "a,n.d.,Unkown,x; y|x;", "b,Basel,NA,"))
    assert values("date", "creator", "subjects") == [("", "", "x; y"), ("Basel", "", "")]
    assert any('1, such as "Basel"' in note for note in report["notes"])


def test_the_order_in_a_point_is_taken_from_evidence_or_asked_for(imported, sheet):
    imported(sheet("id,geometry", "a,POINT(-122.3 47.6)", "b,POINT(6.1 46.2)"), collection="wkt")
    imported(sheet("id,geom", "a,POINT(47.6 -122.3)", "b,POINT(46.2 6.1)"), collection="other")
    both = [(47.6, -122.3), (46.2, 6.1)]
    assert values("latitude", "longitude", slug="wkt") == both
    assert values("latitude", "longitude", slug="other") == both

    unclear = sheet("id,wkt", "b,POINT(6.1 46.2)")
    assert "longitude first" in imported(unclear)["problems"][0]["message"]
    assert values("latitude") == [(None,)]
    imported(unclear, "--map", "wkt=position_lon_lat")
    assert values("latitude") == [(46.2,)]


def test_a_mapping_is_remembered_for_another_collection(imported, sheet):
    imported(sheet("A,B,C", "k,Weir,1910"), "--map", "A=identifier", "--map", "C=date")
    imported(sheet("a,b,c", "m,Lock,1920"), collection="next")
    assert values("identifier", "year_from", slug="next") == [("m", 1920)]


def test_an_import_tightens_restrictions_and_never_lifts_them(imported, sheet):
    header = "id,title,Intern,public,sensible,Sperrfrist"
    imported(sheet(header, "a,,ja,,,", "b,,,no,,", "c,,nein,yes,x,2040", "d,,,,,soon", "e,,,,,"))
    Item.objects.filter(identifier="e").update(status="hidden")
    imported(sheet(header, *(f"{name},New,no,yes,no,2030-01-01" for name in "abcde")))
    assert values("status", "is_sensitive", "embargo_until") == [
        ("hidden", False, datetime.date(2030, 1, 1)),
        ("hidden", False, datetime.date(2030, 1, 1)),
        ("shown", True, datetime.date(2041, 1, 1)),
        ("shown", False, datetime.date.max),
        ("hidden", False, datetime.date(2030, 1, 1)),
    ]


def test_what_french_and_german_archives_close_stays_hidden(imported, sheet):
    header = "Cote,Communicabilité,Zugangsbeschränkung"
    imported(sheet(header, "a,Libre,keine", "b,Non communicable,", "c,,Personenschutz"))
    assert values("status") == [("shown",), ("hidden",), ("hidden",)]


def test_an_embargo_that_cannot_be_read_is_reported(imported, sheet):
    report = imported(sheet("id,Sperrfrist", "a,30 Jahre", "b,abgelaufen", "c,9999-12-31"))
    assert [problem["row"] for problem in report["problems"]] == [2]
    assert values("embargo_until") == [(datetime.date.max,), (None,), (datetime.date.max,)]


def test_a_restricted_child_row_does_not_join_a_parent_that_is_shown(imported, sheet):
    imported(sheet("id,parent,internal", "a,,", "a1,a,", "a2,a,yes", "b,,yes", "b1,b,yes"))
    assert values("identifier", "status") == [("a", "shown"), ("a2", "hidden"), ("b", "hidden")]
