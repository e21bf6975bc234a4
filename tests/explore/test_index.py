"""The index follows the archive, whoever changes it and however."""

from django.core.management import call_command

from citystories.archive.importing.runs import import_now
from citystories.archive.models import Item, Statement
from citystories.curation.editing import edit_item
from citystories.explore.index import updating
from citystories.explore.jobs import follow_changes
from citystories.explore.models import Change, Entry, Term, WordForm
from tests.explore.shelf import CATALOGUE, say


def test_search_follows_imports_edits_decisions_and_deletions(shelf, hits, archivist, tmp_path):
    assert hits(q="cart") == ["horses"]
    (tmp_path / "town.csv").write_text(CATALOGUE.replace("cart", "wagon"), encoding="utf-8")
    import_now(tmp_path, slug="town")
    assert (hits(q="cart"), hits(q="wagons")) == ([], ["horses"])

    edit_item(item=Item.objects.get(identifier="fiji"), by=archivist, title="Cane", date="ca. 1990")
    assert (hits(q="cane"), hits(years="1994"), hits(years="1975")) == (["fiji"], ["fiji"], [])

    said = say("haus", "note", "A stork nests here", status="suggested")
    for status, expected in [("suggested", []), ("accepted", ["haus"]), ("superseded", [])]:
        Statement.objects.filter(pk=said.pk).update(status=status)
        assert hits(q="storks") == expected
    Statement.objects.filter(field="tag").delete()
    assert hits(concept="lanterns") == []
    shelf.delete()
    assert hits() == []


def test_a_large_change_is_left_to_the_job(shelf, ask, client, monkeypatch, run_jobs):
    monkeypatch.setattr(updating, "IN_A_REQUEST", 2)
    monkeypatch.setattr(updating, "BATCH", 3)
    assert "still being added" in client.get("/collections/town/").text
    follow_changes()
    run_jobs()
    assert (ask()["count"], ask()["is_complete"]) == (7, True)


def test_a_slow_indexer_does_not_overwrite_a_newer_entry(shelf, ask, monkeypatch):
    describe = updating.describe

    def overtaken(item_ids):
        monkeypatch.undo()
        outdated = describe(item_ids)
        Item.objects.filter(identifier="fiji").update(status="hidden")
        updating.catch_up(wait=True)
        return outdated

    monkeypatch.setattr(updating, "describe", overtaken)
    updating.catch_up(wait=True)
    assert ask()["count"] == 6


def test_reindex_restores_a_lost_index(shelf, hits):
    Change.objects.all().delete()
    Entry.objects.all().delete()
    assert hits() == []
    call_command("reindex")
    assert hits(q="genf") == ["geneve"]


def test_words_and_terms_leave_the_index_with_the_last_item_that_had_them(shelf, hits):
    def held():
        hits()
        return {*WordForm.objects.values_list("word", flat=True)} | {
            *Term.objects.values_list("label", flat=True)
        }

    assert {"women", "Fountains", "lanterns"} <= held()
    Item.objects.filter(identifier="again").update(status="binned")
    Statement.objects.filter(field="tag").delete()
    assert not {"women", "Fountains", "lanterns"} & held()
    assert set(hits(q="markets")) == set(hits(concept="Markets")) == {"horse", "horses"}
    Item.objects.filter(identifier="again").update(status="shown")
    assert hits(q="woman") == hits(concept="Fountains") == ["again"]
    shelf.delete()
    assert held() == set()
