"""Items that are hidden, in the bin, or under an embargo."""

from datetime import date

import pytest

from citystories.archive.models import Item
from citystories.jobs.models import Job
from crowd.campaigns.jobs import ask_anew
from crowd.campaigns.lifecycle import create_campaign, start_campaign

EMBARGOED = {"embargo_until": date.max}


@pytest.mark.parametrize("change", [{"status": "hidden"}, {"status": "binned"}, EMBARGOED])
def test_an_item_that_cannot_be_asked_about_holds_nothing_up(desk, make_campaign, change):
    make_campaign(3, known=2)
    Item.objects.filter(identifier="0002").update(**change)
    progress = desk.call("get", "report/")["progress"]
    assert (progress["total"], progress["percent"]) == (2, 100)
    assert desk.page("label/").context["question"] is None


def test_an_item_in_the_bin_is_neither_shown_nor_counted(desk, make_campaign, simulate, run_jobs):
    campaign = make_campaign(3, known=1)
    simulate(campaign, "ann")
    audited = desk.page("check/").context["question"]
    desk.submit("check/", question=audited.pk, value=["place"])
    run_jobs()
    Item.objects.update(status="binned")
    assert not desk.page("labels/").context["rows"] and not desk.page("review/").context["rows"]
    assert desk.page("check/", question=audited.pk).context["question"] is None
    found = desk.call("get", "report/")
    assert found["progress"]["total"] == found["known_answers"] == 0
    assert not any(category["items"] for category in found["categories"])


def test_an_item_is_asked_about_once_its_embargo_has_ended(make_collection, run_jobs):
    collection = make_collection(2)
    Item.objects.filter(identifier="0001").update(**EMBARGOED)
    campaign = create_campaign(collection=collection, by=None)
    start_campaign(campaign=campaign, by=None)
    Job.objects.all().delete()
    for until, questions in ((date.max, 1), (date.min, 2)):
        Item.objects.filter(identifier="0001").update(embargo_until=until)
        ask_anew()
        run_jobs()
        assert campaign.questions.count() == questions
        assert Job.objects.filter(name="results.embed").exists() == (questions == 2)
