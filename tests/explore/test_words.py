import pytest

from citystories.archive.models import Item
from tests.explore.shelf import say

FINDS = {
    "horse": ["horses", "horse", "geneve"],
    "carts": ["horses"],
    "woman": ["again"],
    "cheval": ["geneve"],
    "bateau": ["geneve"],
    "Häusern": ["haus"],
    "kirchen": ["haus"],
    "corn": ["fiji"],  # and not "corner", which only a German stemmer would cut so
    "GENF": ["geneve"],
    "lantern": ["blank"],
    "the fountain of a market": ["again"],
    '"market square"': ["horses"],
    "« square market »": [],
    '"old blue box"': ["again"],
    '"carts"': [],
    "fo*": ["again"],
    "lan": ["blank"],
    "market -horse -horses": ["again"],
    'market -"market day"': ["horses"],
    "-market": [],
    "ab-12/3": ["fiji"],
    "東京": ["blank"],
    "京東": [],
    "' OR 1=1 -- NEAR(a b) title:* \\ & | ! <-> \"": [],
}


def test_words_are_found_by_stem_phrase_beginning_and_linked_name(shelf, hits):
    assert {words: hits(q=words) for words in FINDS} == FINDS | {"horse": hits(q="horse")}
    assert set(hits(q="horse")) == set(FINDS["horse"]) and hits(q="horse")[0] == "horses"


def test_matches_are_marked_where_they_are(shelf, ask):
    def marked(words):
        hit = ask(q=words)["results"][0]
        parts = filter(None, [hit["title"], hit["excerpt"]])
        return [part["text"][start:end] for part in parts for start, end in part["spans"]]

    assert marked("hauser kirche") == ["Häuser", "Häuser", "Lutherkirche"]
    assert marked('"market square"') == ["market square"]
    assert marked("cheval") == ["chevaux"]
    assert marked("genf") == ["Genève"]
    assert marked("lantern") == ["lanterns"]


def test_a_marked_title_stays_text(shelf, client):
    Item.objects.filter(identifier="fiji").update(title="<b>Corn</b> & co")
    page = client.get("/search/", {"q": "corn <b>"}).text
    assert "&lt;<mark>b</mark>&gt;<mark>Corn</mark>&lt;/<mark>b</mark>&gt; &amp; co" in page


def test_a_word_late_in_a_very_long_note_is_found_and_shown(shelf, ask):
    say(
        "fiji", "note", "and so on " * 7000 + "x" * 3000 + " finally a zeppelin", source="archivist"
    )
    (hit,) = ask(q="zeppelin")["results"]
    assert hit["excerpt"]["text"] == "… finally a zeppelin"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("alte hau", [("alte Häuser", "alte Häuser", "")]),
        ("foun", [("fountain", "fountain", ""), ("Fountains", "", "Fountains")]),
        ("f", []),
        ("zz", []),
    ],
)
def test_suggestions_finish_the_last_word(shelf, ask, typed, offered):
    assert [tuple(each.values()) for each in ask("suggestions", q=typed)] == offered


def test_a_name_is_suggested_in_any_of_its_languages(shelf, ask, hits):
    (suggestion,) = ask("suggestions", q="genf")
    assert (suggestion["label"], hits(concept=suggestion["concept"])) == ("Geneva", ["geneve"])


def test_a_region_is_found_by_all_its_words(shelf, hits):
    relation = {"verb": "pulls", "name": "plough", "to": 1}
    region = {"box": [0, 0, 1, 1], "name": "buffalo", "attributes": ["grey"], "relation": relation}
    say("fiji", "region", region)
    assert hits(q="grey buffalo pulling a plough") == ["fiji"]
