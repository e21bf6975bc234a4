"""What is sent to the endpoint, and what happens when it misbehaves."""

from datetime import date, timedelta

import pytest
from django.utils import timezone

from citystories.jobs.models import Job
from citystories.jobs.queue import start_job
from citystories.knowledge.choices import relink, set_linking
from citystories.knowledge.models import Entity, Linking, Pause, Reply
from citystories.knowledge.runs import linking_steps
from tests.knowledge.services import links


def waiting():
    return Job.objects.filter(name="knowledge.link", state="queued")


def test_nothing_is_sent_until_staff_switch_it_on(linked, dbpedia, api, archivist, run_jobs):
    (item,) = linked("A tram in Geneva", look_up=False)
    assert (dbpedia.asked, links(item)) == ([], [])
    api(archivist).patch("/api/v1/collections/town/linking/", {"look_up": True})
    run_jobs()
    assert links(item) == [("Geneva", "Geneva")]


def test_switching_off_stops_a_run_at_once(linked, dbpedia):
    (item,) = linked("A tram in Geneva", look_up=False)
    set_linking(collection=item.collection, by=None, look_up=True)
    for _step in linking_steps(item.collection_id):
        if dbpedia.asked:
            set_linking(collection=item.collection, by=None, look_up=False)
    assert len(dbpedia.asked) == 1


@pytest.mark.parametrize("linker", Linking.Linker.values)
def test_words_of_sensitive_and_withheld_items_never_leave(linked, dbpedia, run_jobs, linker):
    guards = [
        {"is_sensitive": True},
        {"embargo_until": date(2999, 1, 1)},
        *({"status": status} for status in ("hidden", "pending", "binned")),
    ]
    secret = [{"title": "With Quentin Secret", **guard} for guard in guards]
    items = linked("With Olga Open", *secret, linker=linker)
    assert "Open" in str(dbpedia.asked)
    assert "Secret" not in str(dbpedia.asked)
    items[0].collection.items.update(is_sensitive=False)
    start_job("knowledge.link", collection_id=items[0].collection_id)
    run_jobs()
    assert "Secret" in str(dbpedia.asked)


def test_a_name_is_looked_up_once_per_installation(linked, dbpedia, run_jobs):
    items = linked(*(f"Tram {n} in Geneva with Nobody Known" for n in range(120)))
    assert len(dbpedia.asked) < 12
    dbpedia.asked.clear()
    relink(items[0].collection)
    (other,) = linked("Tram 1 in Geneva with Nobody Known", slug="other")
    assert (dbpedia.asked, links(other)) == ([], [("Geneva", "Geneva")])


def test_retry_after_holds_for_every_collection_and_then_linking_goes_on(linked, dbpedia, run_jobs):
    dbpedia.faults = [(429, {"Retry-After": "900"}, "Slow down")]
    items = linked("A tram in Geneva") + linked("A tram in Moscow", slug="other")
    assert len(dbpedia.asked) == 1
    assert waiting().filter(run_at__gt=timezone.now() + timedelta(seconds=800)).count() == 2
    Pause.objects.update(until=timezone.now())
    waiting().update(run_at=timezone.now())
    run_jobs()
    assert [len(links(item)) for item in items] == [1, 1]
    assert not Linking.objects.exclude(trouble="")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((None, {}, ""), "did not answer"),
        ((200, {"Content-Type": "text/html"}, "<html>Under maintenance</html>"), "not the data"),
        ((503, {"Content-Type": "text/html"}, "<html>Unavailable</html>"), "error 503"),
        ((400, {}, "Syntax"), "error 400"),
    ],
)
def test_an_outage_caches_nothing_and_blocks_nothing(
    linked, dbpedia, settings, client, archivist, fault, cause
):
    settings.LOOK_UP_TIMEOUT, dbpedia.faults = 1, [fault]
    (item,) = linked("A tram in Geneva")
    assert not Reply.objects.exists()
    assert item.statements.get().value["latitude"] == pytest.approx(46.2, abs=0.1)
    assert waiting().count() == 1
    client.force_login(archivist)
    assert cause in client.get("/collections/town/linking/").text


@pytest.mark.parametrize(
    ("status", "headers"),
    [(206, {}), (200, {"X-SQL-State": "S1TAT"}), (200, {"X-SPARQL-MaxRows": "14"})],
)
def test_partial_and_capped_results_are_asked_again_in_parts(linked, dbpedia, status, headers):
    dbpedia.cut = (14, status, headers)
    (item,) = linked("The Red Cross and Wilhelm Röntgen at the Geneva Festival in Geneva")
    assert dbpedia.cuts
    assert len(links(item)) == 4
    assert [entity.kind for entity in Entity.objects.order_by("uri")] == [
        *("place", "event", "organisation", "person")
    ]


def test_a_result_that_is_never_whole_is_not_kept(linked, dbpedia):
    dbpedia.cut = (2, 206, {})
    linked("A tram in Geneva")
    assert not Entity.objects.exists()
    assert "only part" in Linking.objects.get().trouble


def test_an_interrupted_run_goes_on_where_it_was(linked, dbpedia, run_jobs):
    items = linked(*(f"Tram {n} in Geneva" for n in range(60)), look_up=False)
    set_linking(collection=items[0].collection, by=None, look_up=True)
    for _step in linking_steps(items[0].collection_id):
        if first := items[0].mentions.first():
            break
    assert not links(items[-1])
    dbpedia.asked.clear()
    run_jobs()
    assert (items[0].mentions.get(), len(links(items[-1])), dbpedia.asked) == (first, 1, [])


def test_one_text_that_spotlight_refuses_does_not_hold_up_the_rest(linked, dbpedia):
    hit = {"@surfaceForm": "Geneva", "@offset": "3", "@similarityScore": "0.9"}
    dbpedia.annotation = {"Resources": [hit | {"@URI": "http://dbpedia.org/resource/Geneva"}]}
    dbpedia.faults = [(400, {}, "")]
    items = linked("At Geneva", "In Geneva", linker="spotlight")
    assert [links(item) for item in items] == [[], [("Geneva", "Geneva")]]
