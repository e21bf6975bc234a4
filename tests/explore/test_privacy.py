"""What a person may not see is in no result, count, suggestion, timeline, map or network."""

import datetime

import pytest
from django.utils import timezone

from citystories.archive.models import Collection, Item, Statement
from citystories.explore.index import updating
from citystories.explore.query import Query
from citystories.explore.search import find
from tests.explore.shelf import link, say

TOMORROW = timezone.localdate() + datetime.timedelta(days=1)
SECRET = {
    "title": "Market zeppelin",
    "subjects": "Markets; Zeppelins",
    **{"year_from": 1950, "year_to": 1950, "latitude": 10, "longitude": 10},
}


@pytest.fixture
def everything(ask, client):
    def seen():
        views = ("", "suggestions", "timeline", "map", "network")
        replies = [ask(view, q=words) for view in views for words in ("", "market", "zep")]
        for reply in replies:  # The engine ranks by how rare a word is in the whole index.
            for hit in reply.get("results", []) if isinstance(reply, dict) else []:
                del hit["score"]
        return replies

    return seen


def test_an_item_that_is_kept_back_changes_nothing_that_visitors_see(shelf, everything, client):
    before = everything()
    private = Collection.objects.create(slug="private", title="Private")
    Item.objects.create(collection=private, identifier="secret", **SECRET)
    entity = link("secret", "Zeppelin", en="Zeppelin Works")
    say("secret", "category", "Airships")
    for number, how in enumerate([{"status": s} for s in ("hidden", "pending", "binned")]):
        Item.objects.create(collection=shelf, identifier=number, **SECRET, **how)
    Item.objects.create(collection=shelf, identifier="later", embargo_until=TOMORROW, **SECRET)
    assert everything() == before
    secret = Item.objects.get(identifier="secret")
    guessed = f"concept=entity:{entity.pk}&around=entity:{entity.pk}&titled={secret.pk}"
    page = client.get(f"/search/?view=network&collection=private&{guessed}").text
    assert "eppelin" not in page and "Private" not in page
    Item.objects.filter(identifier="later").update(embargo_until=timezone.localdate())
    assert everything() != before


def test_a_value_that_is_not_published_changes_nothing_either(shelf, everything):
    before = everything()
    values = {"tag": "zeppelin", "category": "Zeppelins", "year": {"from": 1950, "to": 1950}}
    for field, value in (values | {"place": {"latitude": 1, "longitude": 1}}).items():
        for how in ({"embargoed": True}, {"status": "suggested"}, {"status": "rejected"}):
            say("blank", field, value, **how)
    assert everything() == before
    Statement.objects.update(embargoed=False)
    assert everything() != before


def test_the_index_lets_each_person_see_what_the_items_own_rule_does(shelf, make_user):
    for visibility, everyone in [("private", False), ("private", True), ("volunteers", False)]:
        slug = f"{visibility}-{everyone}"
        made = Collection.objects.create(slug=slug, visibility=visibility, all_archivists=everyone)
        Item.objects.create(collection=made, identifier=slug)
    for identifier, how in {"horse": {"status": "hidden"}, "haus": {"is_sensitive": True}}.items():
        Item.objects.filter(identifier=identifier).update(**how)
    Item.objects.filter(identifier="fiji").update(embargo_until=TOMORROW)
    people = [make_user(role, role) for role in ("guest", "volunteer", "archivist", "admin")]
    people.append(make_user("pupil"))
    people[-1].is_sheltered = True
    counts = [len(find(Query(), user=person)) for person in people]
    assert counts == [Item.objects.visible_to(person).count() for person in people]
    assert counts == [5, 6, 9, 10, 5]


def test_what_is_taken_back_goes_at_once_while_the_index_is_behind(shelf, ask, hits, monkeypatch):
    assert hits(q="lanterns") == ["blank"]
    monkeypatch.setattr(updating, "IN_A_REQUEST", 0)
    Statement.objects.filter(value="lanterns").update(embargoed=True)
    Item.objects.filter(identifier="fiji").update(status="hidden")
    say("haus", "tag", "gables")
    reply = ask()
    assert (reply["count"], reply["is_complete"], hits(q="lanterns")) == (5, False, [])
    assert "lanterns" not in str(reply) and hits(q="kirche") == ["haus"]


def test_no_hit_or_suggestion_quotes_a_sensitive_items_description(shelf, ask):
    assert ask(q="cart")["results"][0]["excerpt"]
    Item.objects.filter(identifier="horses").update(is_sensitive=True)
    assert ask(q="cart")["results"][0]["excerpt"] is None
    assert ask("suggestions", q="car") == []
