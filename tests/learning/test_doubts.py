import pytest

from citystories.jobs.models import Job
from citystories.jobs.queue import start_job
from crowd.campaigns.known import set_known
from crowd.learning.doubts import validate
from crowd.results.review import review_question
from tests.campaign_fixtures import truth_of

PAGE, API = "/studio/campaigns/town/review/doubts/", "/api/v1/campaigns/town/doubts/"
WRONG = ["event", "tradition"]


@pytest.fixture
def spoilt(telling, archivist, run_jobs):
    """Three plain places labelled wrongly: by the catalogue, in review, and in the audit."""
    campaign = telling(items=100, known=80)
    free = campaign.questions.filter(known__isnull=True).order_by("item")
    imported, reviewed, audited = [q for q in free if truth_of(q.item) == ["place"]][:3]
    for question, source in ((imported, "catalogue"), (audited, "audit")):
        set_known(question=question, value=campaign.game.clean(WRONG), by=None, source=source)
    review_question(question=reviewed, value=WRONG, by=archivist)
    retrain(campaign, run_jobs)
    return imported, reviewed, audited


def retrain(campaign, run_jobs):
    start_job("results.train", campaign_id=campaign.pk)
    run_jobs()


def queued(staff):
    return {doubt["question"] for doubt in staff.get(API).json()}


def test_training_queues_the_wrong_labels_but_never_the_audits(spoilt, staff, client):
    imported, reviewed, _audited = spoilt
    assert queued(staff) == {imported.pk, reviewed.pk}
    first = staff.get(API).json()[0]
    assert (first["missing"], first["surplus"]) == (["place"], WRONG)
    assert client.get(PAGE).text.count("Perhaps missing") == 2
    for page in ("review/", "labels/", "models/"):
        assert "2 labels may be wrong" in client.get(f"/studio/campaigns/town/{page}").text


def test_a_correction_is_stored_and_starts_the_next_round(spoilt, staff, client, run_jobs):
    imported, reviewed, _audited = spoilt
    reply = staff.post(f"{API}{imported.pk}/", {"value": ["place"]})
    client.post(PAGE, {"question": reviewed.pk, "value": "place"})
    assert reply.json() == {"outcome": "corrected"}
    assert Job.objects.filter(name="results.train", state="queued").exists()
    retrain(imported.campaign, run_jobs)
    for question in spoilt:
        question.refresh_from_db()
    assert imported.known == reviewed.final == imported.campaign.game.clean(["place"])
    assert queued(staff) == set()
    assert "2 corrected, 0 kept" in client.get(PAGE).text


def test_a_label_that_staff_keep_is_not_queued_again(spoilt, staff):
    imported, reviewed, _audited = spoilt
    assert staff.post(f"{API}{imported.pk}/", {"value": WRONG}).json() == {"outcome": "kept"}
    validate(imported.campaign)
    imported.refresh_from_db()
    assert queued(staff) == {reviewed.pk} and imported.known_source == "catalogue"


def test_a_stale_or_bad_decision_changes_nothing(spoilt, staff):
    imported, reviewed, audited = spoilt
    newer = imported.campaign.game.clean(["person"])
    set_known(question=imported, value=newer, by=None)
    for question, value in ((imported, WRONG), (audited, ["place"]), (reviewed, ["dragon"])):
        assert staff.post(f"{API}{question.pk}/", {"value": value}).status_code == 400
    imported.refresh_from_db()
    assert imported.known == newer and queued(staff) == {reviewed.pk}
