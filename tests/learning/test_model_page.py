from itertools import islice

import pytest

from citystories.jobs.models import Job
from citystories.jobs.queue import start_job
from citystories.jobs.registry import JobError
from crowd.campaigns.known import set_known
from crowd.learning import comparing
from crowd.learning.models import Trial
from mlcore.model import EncoderUnavailable, baselines
from tests.campaign_fixtures import CATEGORIES, truth_of

PAGE, API = "/studio/campaigns/town/models/", "/api/v1/campaigns/town/model/"


@pytest.fixture(autouse=True)
def few_models(monkeypatch):
    monkeypatch.setattr(comparing, "TEXT_MODELS", ("logistic-td", "logistic-tdv"))
    monkeypatch.setattr("mlcore.model.study.CURVE", (0, 10))


def test_the_comparison_scores_every_model_on_the_known_answers(telling, staff, client, run_jobs):
    campaign = telling(items=50)
    assert "Compare the models" in client.get(PAGE).text
    assert "Waiting for its turn" in client.post(PAGE, follow=True).text
    assert staff.post(f"{API}comparison/").json()["job"]["state"] == "queued"
    run_jobs()

    state = staff.get(f"{API}comparison/").json()
    models = {model["name"]: model for model in state["found"]["models"]}
    assert state["job"]["state"] == "done" and not Trial.objects.exists()
    assert set(models) == {"default", "logistic-td", "logistic-tdv"}
    assert all(model["exact_match"]["value"] > 0.7 for model in models.values())
    truths = [truth_of(q.item) for q in campaign.questions.filter(known__isnull=False)]
    supports = {c["name"]: c["support"] for c in models["default"]["categories"]}
    assert supports == {name: sum(name in truth for truth in truths) for name in CATEGORIES}
    assert sum(one["n"] for one in models["default"]["calibration"]) == 50 * 5
    curve = state["found"]["curves"][1]["points"]
    assert [point["labels"] for point in curve] == [10, 40]
    assert curve[0]["exact_match"]["value"] < curve[-1]["exact_match"]["value"]
    page = client.get(PAGE, {"model": "logistic-tdv"}).text
    assert "Logistic regression, TDV, by category" in page and page.count('class="plot"') == 2


def test_no_model_scores_well_on_nothing_and_a_missing_download_costs_no_curve(
    make_campaign, staff, monkeypatch
):
    def learner(name, examples, others=baselines.learner):
        if name in baselines.NETWORKS:
            raise EncoderUnavailable("MobileNet cannot be fetched.")
        return others(name, examples)

    comparison = comparing.Comparing(make_campaign(items=30, known=30))
    monkeypatch.setattr(baselines, "learner", learner)
    monkeypatch.setattr(comparing.embeddings, "is_enabled", lambda: True)
    with pytest.raises(JobError, match="cannot be fetched"):
        list(comparison.steps())
    found = staff.get(f"{API}comparison/").json()["found"]
    assert max(model["exact_match"]["value"] for model in found["models"]) < 0.6
    assert [point["labels"] for point in found["curves"][1]["points"]] == [10, 24]


def test_an_interrupted_comparison_goes_on_unless_the_labels_have_changed(telling):
    campaign = telling(items=20, known=20)
    list(islice(comparing.Comparing(campaign).steps(), 4))
    assert next(comparing.Comparing(campaign).steps()).done == 3
    set_known(question=campaign.questions.first(), value=campaign.game.clean([]), by=None)
    assert next(comparing.Comparing(campaign).steps()).done == 0


def test_too_few_known_answers_are_refused_with_the_way_out(telling, staff, client):
    telling(items=10, known=5)
    assert "Label more items" in client.get(PAGE).text
    refusal = staff.post(f"{API}comparison/")
    assert refusal.status_code == 400 and "at least 20" in refusal.text


def test_a_chosen_baseline_makes_the_campaigns_predictions(telling, staff, client, run_jobs):
    campaign = telling()
    start_job("results.train", campaign_id=campaign.pk)
    run_jobs()
    question = campaign.questions.filter(known__isnull=True).first()
    priors = campaign.questions.order_by("pk").values_list("prior", flat=True)
    before = list(priors.all())
    client.post(PAGE, {"model": "svm-td"})
    run_jobs()
    question.refresh_from_db()
    assert staff.get(API).json() == {"model": "svm-td"}
    assert list(priors.all()) != before
    assert campaign.game.words(campaign.game.result(question.prior)) == truth_of(question.item)
    versions = staff.get(f"{API}versions/").json()["results"]
    assert [version["model"] for version in versions[:2]] == ["svm-td", "default"]
    assert f'{len(versions)} <span class="tag accent">in use' in client.get(PAGE).text


def test_a_chosen_model_does_not_wait_for_a_comparison(telling, staff):
    telling(items=20, known=20)
    staff.post(f"{API}comparison/")
    (trainings := Job.objects.filter(name="results.train")).delete()
    staff.put(API, {"model": "svm-td"})
    assert trainings.exists()


@pytest.mark.parametrize("model", ["oracle", "mobilenet-tuned"])
def test_a_model_that_cannot_run_here_is_refused(telling, staff, model):
    telling(items=3, known=0)
    assert staff.put(API, {"model": model}).status_code == 400
    changed = staff.patch("/api/v1/campaigns/town/", {"settings": {"model": model}})
    assert changed.status_code == 400
    assert staff.get(API).json() == {"model": "default"}
