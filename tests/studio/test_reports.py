import pytest

from citystories.jobs.models import Job
from citystories.jobs.queue import start_job
from citystories.jobs.runner import run_now
from crowd.results.audit import drawable
from crowd.results.drawing import shuffled
from tests.campaign_fixtures import truth_of


def refit(campaign):
    run_now(start_job("results.refit", campaign_id=campaign.pk))
    campaign.refresh_from_db()


def audit(desk, campaign, number, value=None):
    for _turn in range(number):
        pk = desk.call("post", "audit/")["question"]
        truth = value or truth_of(campaign.questions.get(pk=pk).item)
        desk.call("post", f"audit/{pk}/", expect=204, value=truth)


def test_the_audit_is_blind_and_cannot_be_steered(desk, make_campaign, simulate):
    campaign = make_campaign(30)
    desk.call("post", "audit/", expect=204)
    questions = list(campaign.questions.all())
    simulate(campaign, "ann", questions[:2], reason="A telling reason")
    page = desk.page("check/")
    drawn = page.context["question"]
    assert " checked" not in page.text and "A telling reason" not in page.text
    simulate(campaign, "bob", questions[2:])
    reply = desk.call("post", "audit/")
    assert reply.keys() == {"question", "identifier", "card"} and reply["question"] == drawn.pk
    other = campaign.questions.exclude(pk=drawn.pk)[0]
    desk.call("post", f"audit/{other.pk}/", expect=400, value=["place"])
    desk.call("post", f"audit/{other.pk}/pass/", expect=400)
    desk.call("post", f"labels/{drawn.pk}/", expect=400, value=["place"])

    following = desk.submit("check/", question=drawn.pk, skip="").context["question"]
    assert following != drawn
    desk.submit("check/", question=following.pk, value=["tradition"])
    desk.submit("check/", question=following.pk, value=truth_of(following.item))  # a slip, mended
    desk.call("delete", f"labels/{following.pk}/", expect=400)
    refit(campaign)
    found = desk.call("get", "report/")["accuracy"]
    assert (found["audited"], found["passed_over"]) == (1, 1)
    assert (found["accuracy"]["value"], found["if_passed_over_were_wrong"]) == (1, 0.5)
    assert "1 photo was passed over" in desk.page().text


def test_every_result_is_as_likely_to_be_audited_reviewed_or_not(desk, make_campaign, simulate):
    campaign = make_campaign(5)
    simulate(campaign, "ann")
    pks = list(campaign.questions.values_list("pk", flat=True))
    desk.call("post", f"review/{pks[0]}/", value=["event"])
    results, firsts = drawable(campaign), []
    for secret in range(300):
        firsts.append(shuffled(results, campaign, str(secret)).values_list("pk", flat=True)[0])
    assert all(25 < firsts.count(pk) < 100 for pk in pks)


def test_accuracy_comes_from_the_audit_and_is_unverified_until_there_is_enough(
    desk, make_campaign, simulate
):
    campaign = make_campaign(70, known=5)
    for name in "ab":
        simulate(campaign, name, value=["place"])
    refit(campaign)
    assert desk.call("get", "report/")["accuracy"]["accuracy"] is None

    audit(desk, campaign, 10, ["place", "event"])
    refit(campaign)
    found = desk.call("get", "report/")["accuracy"]
    joint = found["audit"]["joint"]
    assert found["accuracy"]["low"] < found["accuracy"]["value"] == pytest.approx(0.8)
    assert (joint["exact_match"]["value"], joint["hamming_loss"]["value"]) == (
        0,
        pytest.approx(0.2),
    )
    recall = {c["name"]: c["recall"] and c["recall"]["value"] for c in joint["categories"]}
    assert (recall["place"], recall["event"], recall["person"]) == (1, 0, None)
    assert all("unverified" in desk.page(path).text for path in ("", "accuracy/", "review/"))

    audit(desk, campaign, 35, ["place", "event"])
    refit(campaign)
    assert desk.call("get", "report/")["accuracy"]["verified"]
    assert "unverified" not in desk.page().text


def test_the_overview_counts_answers_saved_and_still_needed(desk, make_campaign, simulate):
    campaign = make_campaign(8, known=1, fixed_answers=2)
    for name in "ab":
        simulate(campaign, name, campaign.questions.order_by("pk")[1:5], ["event"])
    cut_short = campaign.questions.order_by("pk").last()
    simulate(campaign, "c", [cut_short])
    for question in (cut_short, campaign.questions.order_by("pk")[1]):
        desk.call("post", f"review/{question.pk}/", value=["event"])
    refit(campaign)
    found = desk.call("get", "report/")
    assert [panel["saved"] for panel in found["savings"]["against"]] == [4, 12]
    assert (found["answers"], found["volunteers"], found["answers_to_come"]) == (9, 3, 4)
    page = desk.page()
    assert "12 saved against a fixed 5" in page.text
    assert sum(count for _time, count in page.context["activity"]) == 9


def test_a_failed_download_is_shown_while_its_retry_waits(desk, make_campaign, settings):
    campaign = make_campaign(1)
    settings.ENCODER = "some/model"
    job = Job.objects.filter(pk=Job.objects.get(name="results.embed").pk)
    for fields, words in (
        ({}, "Waiting for its turn"),
        ({"state": "running"}, "a large download"),
        ({"done": 16, "total": 40}, "16 of 40"),
        ({"state": "failed", "error": "No connection."}, "No connection."),
    ):
        job.update(**fields)
        assert words in desk.page("model/").text
    start_job("results.embed", delay=1800, campaign_id=campaign.pk)
    assert desk.call("get", "report/")["model"]["state"] == "failed"


def test_the_agreement_report_follows_the_answers(desk, make_campaign, simulate, run_jobs):
    campaign = make_campaign(4, settings={"multiple": False})
    questions = list(campaign.questions.order_by("pk"))
    simulate(campaign, "ann", value=["place"])
    assert desk.call("get", "agreement/") == {"found": None, "is_updating": True}
    run_jobs()
    assert "once two people" in desk.page("agreement/").text
    simulate(campaign, "bob", questions[:3], ["place"])
    simulate(campaign, "cat", questions[3:], ["event"])
    assert desk.call("get", "agreement/")["is_updating"]
    run_jobs()
    found = desk.call("get", "agreement/")["found"]
    assert (found["overall"]["percent"]["value"], found["ties"]) == (0.75, 1)
    assert found["confusions"] == [{"first": "place", "second": "event", "pairs": 1, "share": 1}]
    assert "Krippendorff" in desk.page("agreement/").text


def test_a_probe_asks_five_people_and_its_advice_is_one_click_away(
    desk, make_campaign, simulate, run_jobs
):
    campaign = make_campaign(14, accuracy=0.61, fixed_answers=1)
    desk.call("post", "probe/", expect=400, people=2)
    desk.submit("probe/", action="start", items=10, people=5)
    sample = list(campaign.questions.filter(min_answers=5, wanted=5))
    assert len(sample) == 10
    desk.call("post", "probe/apply/", expect=400)
    for name in "abcde":
        assert campaign.questions.filter(min_answers=5, state="open").count() == 10
        simulate(campaign, name, sample, slips=0.1)
    run_jobs()
    probe = desk.call("get", "probe/")
    assert probe["complete"] == 10 and "Recommended" in desk.page("probe/").text
    desk.submit("probe/", action="apply")
    campaign.refresh_from_db()
    assert (campaign.accuracy, campaign.fixed_answers) == (probe["found"]["accuracy"], None)
    desk.call("delete", "probe/", expect=204)
    desk.call("get", "probe/", expect=404)


def test_the_overview_and_the_api_give_the_same_file_of_answers(desk, make_campaign, simulate):
    simulate(make_campaign(2), "Annabel", value=["event"])
    assert all(link in desk.page().text for link in ("/town/answers/", "iiif", "xlsx"))
    text = desk.page("answers/").getvalue().decode()
    assert text.count(",event,real,") == 2 and "Annabel" not in text
    reply = desk.api.get("/api/v1/campaigns/town/answers/export/", headers={"Accept": "text/csv"})
    assert reply.getvalue().decode() == text


def test_an_answer_without_a_choice_is_not_exported_as_none_applies(desk, make_campaign, player):
    ann = player(make_campaign(2))
    ann.answer(ann.answer(ann.offer(), [], ambiguous=True)["next"], [])
    _header, row = desk.page("answers/").getvalue().decode().splitlines()
    assert ",,real," in row and row.endswith("no")
