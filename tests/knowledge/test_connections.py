"""Linking follows imports and edits, and feeds search and the classifier."""

import io

from django.core.management import call_command

from citystories.archive.importing.runs import import_now
from citystories.archive.models import Item
from citystories.curation.editing import edit_item
from citystories.explore.search import search
from citystories.knowledge.choices import set_linking
from citystories.knowledge.models import Linking
from crowd.results.training import train
from tests.knowledge.services import links


def found(query):
    return list(search(Item.objects.all(), query).values_list("identifier", flat=True))


def catalogue(folder, year=1968):
    path = folder / "catalogue.csv"
    path.write_text(f'id,title\nA,"Fêtes de Genève, défilé, {year}"\nB,Un chalet sous la neige\n')
    return path


def test_geneva_and_genf_find_geneve_also_after_another_import(dbpedia, run_jobs, tmp_path):
    call_command("import", catalogue(tmp_path), "--collection", "town", stdout=io.StringIO())
    run_jobs()
    assert (found("Genf"), dbpedia.asked) == ([], [])
    options = "--collection", "town"
    call_command("import", catalogue(tmp_path), *options, "--look-up-names", stdout=io.StringIO())
    call_command("link", *options, stdout=io.StringIO())
    assert found("Geneva") == found("genf défilé") == ["A"]
    import_now(catalogue(tmp_path, 1969), slug="town")
    assert found("Genf") == ["A"]
    run_jobs()
    assert found("Genf 1969") == ["A"]


def test_the_import_page_offers_the_switch_unticked(dbpedia, client, archivist, run_jobs, tmp_path):
    run = import_now(catalogue(tmp_path), slug="town", dry_run=True, by=archivist)
    client.force_login(archivist)
    page = client.get(run.get_absolute_url()).text
    assert 'name="look_up_names" form="mapping">' in page
    assert "sent to DBpedia, an outside service" in page
    mapping = {"column-0": "identifier", "column-1": "title"}
    client.post(run.get_absolute_url(), {**mapping, "look_up_names": "on", "import": ""})
    run_jobs()
    assert Linking.objects.get().look_up
    assert found("Geneva") == ["A"]


def test_an_edit_is_linked_in_place_of_the_catalogues_words(linked, archivist, run_jobs):
    (item,) = linked("A tram in Moscow")
    edit_item(item=item, by=archivist, title="A tram in Geneva")
    run_jobs()
    assert links(item) == [("Geneva", "Geneva")]


def test_the_classifier_reads_labels_and_categories(dbpedia, make_campaign, run_jobs, monkeypatch):
    campaign, lessons = make_campaign(), []
    campaign.collection.items.update(title="Fêtes de Genève")
    set_linking(collection=campaign.collection, by=None, look_up=True)
    run_jobs()
    monkeypatch.setattr(type(campaign.game), "predict", lambda _, x: lessons.append(x) or [])
    train(campaign)
    assert "Geneva Festival" in lessons[0].texts.entities[0]
    assert "Event; Summer festivals" in lessons[0].texts.topics[0]
