import io
import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from citystories.archive.models import Collection, Item
from citystories.harvest.models import Harvest, HarvestedRecord
from citystories.jobs.models import Job

ALL = {f"oai:{n}": f"Plate {n}" for n in range(5)}


def titles():
    return dict(Item.objects.values_list("identifier", "title"))


@pytest.fixture
def harvested(repository, monkeypatch):
    """Run the command, and give its report with the pauses that it would have made."""

    def run(*flags):
        out, pauses = io.StringIO(), []
        monkeypatch.setattr("citystories.harvest.harvests.time.sleep", pauses.append)
        call_command(
            "harvest", repository.url, "--collection", "town", "--json", *flags, stdout=out
        )
        return json.loads(out.getvalue()) | {"pauses": pauses}

    return run


@pytest.fixture
def worker(run_jobs):
    def work():
        for _later in range(3):
            Job.objects.update(run_at=timezone.now())
            run_jobs()

    return work


def test_a_harvest_survives_throttling_failures_and_an_expired_token(repository, harvested):
    repository.records["oai:4"] = "2024-01-01", "Plate\x0b4"
    repository.mishaps = [
        None,
        (503, {"Retry-After": "120"}, ""),
        (500, {}, ""),
        (200, {}, "<OAI-PMH><ListRecords><rec"),
        None,
        repository.error("badResumptionToken"),
    ]
    report = harvested()
    assert (report["created"], report["problems"], titles()) == (5, [], ALL)
    assert max(report["pauses"]) > 100
    assert repository.asked[1] == {"verb": "ListRecords", "resumptionToken": "+/2"}
    assert not HarvestedRecord.objects.exists()


def test_the_next_harvest_asks_for_changes_and_bins_what_was_deleted(repository, harvested):
    harvested()
    repository.today, repository.asked = "2024-02-10", []
    changes = {"oai:0": "Weir", "oai:1": None, "oai:8": None, "oai:9": "New"}
    repository.records |= {key: ("2024-02-01", title) for key, title in changes.items()}
    report = harvested()
    assert repository.asked[0]["from"] == "2024-01-10"
    assert (report["received"], report["created"], report["problems"]) == (4, 1, [])
    assert titles() == ALL | {"oai:0": "Weir", "oai:9": "New"}
    assert Item.objects.get(status="binned").identifier == "oai:1"
    assert harvested()["received"] == 0
    assert harvested("--everything")["received"] == 7


def test_a_failed_harvest_goes_on_from_its_last_page(repository, harvested):
    repository.mishaps = [None, None, (403, {}, "")]
    with pytest.raises(CommandError, match="403"):
        harvested()
    repository.asked.clear()
    harvested()
    assert (repository.asked[0]["resumptionToken"], titles()) == ("+/4", ALL)


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (lambda r: (500, {}, ""), "500"),
        (lambda r: r.error("badResumptionToken"), "losing its place"),
        (
            lambda r: r.wrapped("<ListRecords><resumptionToken>a</resumptionToken></ListRecords>"),
            "same page",
        ),
        (lambda r: r.error("cannotDisseminateFormat"), "every repository has oai_dc"),
        (lambda r: (200, {}, '<!DOCTYPE a [<!ENTITY e "x">]><OAI-PMH/>'), "XML entity"),
    ],
)
def test_a_hopeless_repository_ends_in_a_message(repository, harvested, mishap, cause):
    repository.mishaps = [mishap(repository)] * 20
    with pytest.raises(CommandError, match=cause):
        harvested()
    assert Harvest.objects.get().since is None


def test_the_page_harvests_a_pasted_request(repository, client, archivist, worker):
    client.force_login(archivist)
    pasted = f"{repository.url}?verb=ListRecords&metadataPrefix=oai_dc&set=photos"
    page = client.post(reverse("harvest:new"), {"url": pasted})["Location"]
    client.post(page, {"stop": ""})
    worker()
    assert not titles() and b"Go on" in client.get(page).content
    client.post(page)
    worker()
    assert titles() == ALL and b"See the collection" in client.get(page).content
    assert repository.asked[0]["set"] == "photos"
    assert Collection.objects.values_list("title", "visibility").get() == (
        "Town archive",
        "private",
    )
    client.post(page, {"remove": ""})
    assert titles() == ALL and not Harvest.objects.exists()


def test_a_wrong_or_inward_address_is_refused_at_once(repository, api, archivist, settings):
    def refusal(url):
        reply = api(archivist).post("/api/v1/harvests/", {"url": url})
        assert reply.status_code == 400
        return reply.content.decode()

    assert "not answer as an OAI-PMH" in refusal(repository.url + "/about")
    assert "not a web address" in refusal("town archive")
    settings.FETCH_ALLOW = []
    assert "own network" in refusal(repository.url)
    assert not Collection.objects.exists()


def test_the_api_waits_as_asked_and_is_for_the_collections_archivists(
    repository, api, archivist, make_user, volunteer, run_jobs, worker
):
    repository.mishaps = [(429, {"Retry-After": "600"}, "")]
    made = api(archivist).post("/api/v1/harvests/", {"url": repository.url, "title": "Town"}).json()
    address = f"/api/v1/harvests/{made['id']}/"
    run_jobs()
    assert "429" in api(archivist).get(address).json()["waiting_for"]
    assert Harvest.objects.get().job.run_at > timezone.now() + timedelta(seconds=500)
    worker()
    assert (api(archivist).get(address).json()["state"], titles()) == ("done", ALL)

    Collection.objects.update(all_archivists=False)
    other = api(make_user("other", "archivist"))
    into = {"url": repository.url, "collection": "town"}
    assert other.post(f"{address}start/").status_code == 404
    assert other.post("/api/v1/harvests/", into).status_code == 404
    assert api(volunteer).get(address).status_code == 403
