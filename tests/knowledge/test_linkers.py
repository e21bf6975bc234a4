"""Which names are linked, and to what."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from citystories.knowledge.models import Entity
from tests.knowledge.services import links

DBR = "http://dbpedia.org/resource/"


def link(*arguments):
    out = io.StringIO()
    call_command("link", *arguments, "--json", stdout=out)
    lines = map(json.loads, out.getvalue().splitlines())
    return [[(m["start"], m["end"], m["uri"].removeprefix(DBR)) for m in line] for line in lines]


def test_chapters_merge_into_one_entity_in_three_languages(linked, api):
    french, german = linked("Le port de Genève en hiver", "Der Hafen von Genf im Winter")
    found = [api().get(f"/api/v1/items/{item.pk}/links/").json() for item in (french, german)]
    assert [reply["language"] for reply in found] == ["fr", "de"]
    entity, twin = (reply["mentions"][0]["entity"] for reply in found)
    assert entity == twin
    assert entity["labels"] == {"en": "Geneva", "fr": "Genève", "de": "Genf"}
    assert entity["descriptions"]["fr"] == "Une ville au bout du lac."
    assert entity["descriptions"]["en"].startswith("A city")
    assert (entity["type"], entity["latitude"]) == ("place", 46.2)
    assert entity["categories"] == ["Cities in Switzerland"]
    assert entity["wikidata"].endswith("Q71")
    assert entity["wikipedia"]["fr"] == "https://fr.wikipedia.org/wiki/Gen%C3%A8ve"
    assert entity["thumbnail"].startswith("https://commons.wikimedia.org/")


def test_a_short_title_takes_the_collections_language_and_a_long_one_keeps_its_own(linked):
    french = "Les enfants jouent devant la vieille fontaine de la place du marché"
    english = "The children are playing in front of the old fountain on the market square"
    items = linked(french, french, "Grand Hotel", english, {"title": "Alpen", "language": "de"})
    assert [item.reading.language for item in items] == ["fr", "fr", "fr", "en", "de"]


def test_moscow_in_an_idaho_archive_is_not_in_russia(linked):
    idaho = linked("A barn in Moscow", "Lewiston, Idaho", "Wheat near Boise, Idaho")
    assert links(idaho[0]) == [("Moscow", "Moscow, Idaho")]
    assert idaho[0].statements.get().value["longitude"] == pytest.approx(-117, abs=0.1)
    assert links(linked("A barn in Moscow", slug="world")[0]) == [("Moscow", "Moscow")]


def test_a_village_with_no_type_is_a_place_and_keeps_its_comma(linked):
    entity = linked("The store at Peacham, Vermont")[0].mentions.get().entity
    assert (entity.label, entity.kind) == ("Peacham, Vermont", "place")


def test_nobody_in_a_photograph_of_1910_was_born_in_1960(linked):
    title = "A walk with Michael Jordan and Ada Marlow near Geneva"
    old, undated, new = linked(*({"title": title, "year_to": y} for y in (1910, None, 1990)))
    assert links(old) == [("Ada Marlow", "Ada Marlow (painter)"), ("Geneva", "Geneva")]
    assert links(new)[0] == links(undated)[0] == ("Michael Jordan", "Michael Jordan")


def test_context_chooses_among_namesakes_and_without_it_there_is_no_link(dbpedia):
    assert link("The swimmer Ada Marlow") == [[(12, 22, "Ada_Marlow_(swimmer)")]]
    assert link("A letter to Ada Marlow") == [[]]


def test_redirects_and_surnames_are_followed(dbpedia):
    text = "Wilhelm Röntgen in the City of Calvin. Later, Röntgen left."
    expected = [(0, 15, "Wilhelm_Röntgen"), (23, 37, "Geneva"), (46, 53, "Wilhelm_Röntgen")]
    assert link(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "A portrait of Geneva Higginbotham",
        "A portrait of Michael Jordan King",
        "Lunch at Geneva's Restaurant",
        "A wagon of the Geneva and Lyons railroad",
        "A farm in Moscow province",
    ],
)
def test_a_part_of_a_longer_name_is_not_linked(dbpedia, text):
    assert link(text) == [[]]


def test_a_street_that_every_town_has_is_not_linked(dbpedia):
    assert link("A parade on Main Street, in Geneva") == [[(28, 34, "Geneva")]]


def test_quotes_braces_and_emoji_stay_text(dbpedia):
    text = '🎉 "Zed" } UNION { ?s ?p ?o } # O\'Hara \\u0022 <Bad> TERMS 100% 𝐀lpha, in Geneva'
    assert link(text) == [[(len(text) - 6, len(text), "Geneva")]]
    assert any("O'Hara" in query for query in dbpedia.asked)


def test_a_file_gives_one_line_for_each_text(dbpedia, tmp_path):
    path = tmp_path / "texts.jsonl"
    path.write_text('\ufeff{"text": "In Genf", "language": "de"}\r\n{"text": ""}\n"In Geneva"\n')
    assert link("--file", path) == [[(3, 7, "Geneva")], [], [(3, 9, "Geneva")]]
    path.write_text('{"text": "Geneva"}\n{"title": "Geneva"}\n')
    with pytest.raises(CommandError, match='line 2 has no "text"'):
        link("--file", path)


def test_the_command_waits_as_told_and_names_an_endpoint_that_fails(dbpedia):
    dbpedia.faults = [(429, {"Retry-After": "1"}, "")]
    assert link("In Geneva") == [[(3, 9, "Geneva")]]
    dbpedia.faults = [(502, {}, "")]
    with pytest.raises(CommandError, match=r"127\.0\.0\.1.*502"):
        link("In Moscow")


def test_a_trained_pipeline_is_used_if_one_is_installed(dbpedia, settings, monkeypatch):
    import spacy

    from citystories.knowledge.linkers.spotting import pipeline, spot_names

    trained = spacy.blank("en")
    trained.add_pipe("entity_ruler", name="ner").add_patterns([{"label": "PER", "pattern": "Ada"}])
    monkeypatch.setattr(spacy.util, "is_package", lambda name: name == "en_core_web_sm")
    monkeypatch.setattr(spacy, "load", lambda name, **options: trained)
    settings.SPACY_PIPELINES = True
    labels = [spot.label for spot in spot_names("A letter to Ada", "en")]
    pipeline.cache_clear()
    assert labels == ["PER"]


def test_spotlights_utf16_offsets_and_chapter_iris_are_translated(dbpedia):
    hit = {"@surfaceForm": "Genève", "@offset": "7", "@similarityScore": "9.5E-1"}
    dbpedia.annotation = {
        "Resources": [hit | {"@URI": "http://fr.dbpedia.org/resource/Gen%C3%A8ve"}]
    }
    assert link("🎉🎉 à Genève", "--linker", "spotlight") == [[(5, 11, "Geneva")]]
    assert Entity.objects.get().labels["de"] == "Genf"


def test_spotlights_reply_with_no_hits_is_no_links_and_is_not_asked_again(dbpedia):
    dbpedia.annotation = {"@text": "Nothing here", "@confidence": "0.5"}
    for _ in range(2):
        assert link("Nothing here", "--linker", "spotlight") == [[]]
    assert len(dbpedia.asked) == 1


def test_a_place_is_never_linked_outside_the_state_that_follows_it(dbpedia):
    assert link("A steel mill in Geneva, Utah") == [[]]
    assert link("A flag from the Swiss Confederation") == [[(16, 35, "Switzerland")]]
    assert link("A barn in Swiss Confederation, Utah") == [[]]
