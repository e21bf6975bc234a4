import pytest

from citystories.archive.models import Statement
from crowd.campaigns.known import set_known
from crowd.results.training import lesson_of
from crowd.results.versions import Contest
from mlcore.hybrids import committee


@pytest.fixture(autouse=True)
def no_forest(monkeypatch):
    """It takes longer than all the others together."""
    monkeypatch.setattr(committee, "CANDIDATES", ("default", "logistic-tdvec", "svm-tdvec"))


@pytest.fixture
def town(make_town):
    town = make_town(settings={"hybrid": "switching"})
    town.catch_up()
    return town


def pick_the_half(town):
    points = town.call("get", "switching")["points"]
    half = next(point for point in points if point["sent"] == 0.5)
    town.call("put", "switching", t=half["t"])
    town.run_jobs()
    return points, half


def test_people_never_see_what_the_committee_settles(town, regular, client, archivist):
    assert not town.campaign.questions.filter(state="settled").exists()  # No point is picked.
    points, half = pick_the_half(town)
    assert half["accuracy"] == max(point["accuracy"] for point in points) > 0.9
    assert half["committee_accuracy"] == 1
    assert (points[-1]["sent"], points[-1]["accuracy"]) == (1, pytest.approx(0.9))

    met = town.play(regular(town.campaign))
    assert len(met) == 10 and not any(town.is_easy(question.item) for question, _offer in met)
    by_model = Statement.objects.filter(source="model")
    assert [s.value for s in by_model] == [town.truth(s.item) for s in by_model]
    state = town.call("get", "switching")
    assert (len(by_model), state["settled"], len(state["members"])) == (10, 10, 3)
    assert (lesson_of(town.campaign).weights > 0).sum() == 50  # Never its own rulings.
    client.force_login(archivist)
    page = client.get("/studio/campaigns/town/hybrid/switching/").text
    assert "items are settled without people" in page and "the chart assumes" in page


def test_a_late_answer_outranks_the_committee_and_its_rulings_end_with_switching(town, regular):
    late = regular(town.campaign)
    offer = late.offer()
    while not town.is_easy(late.question(offer).item):
        offer = late.move(offer, "skip").json()["next"]
    pick_the_half(town)
    assert late.question(offer).state == "settled"
    late.answer(
        offer, [{"hill": "harbour", "harbour": "hill"}[town.truth(late.question(offer).item)]]
    )
    assert late.question(offer).state == "open"

    town.call("put", "hybrid", hybrid="joint")
    town.run_jobs()
    assert town.campaign.questions.filter(state="open", ruling__isnull=True).count() == 20
    assert not Statement.objects.filter(source="model").exists()


def test_a_committee_settles_nothing_until_there_are_labels_to_test_it(
    make_town, client, archivist, monkeypatch
):
    town = make_town(34, known=20, settings={"hybrid": "switching"})
    town.call("put", "switching", t=0.5, v=1, a=1)
    town.catch_up()
    assert town.call("get", "switching")["settled"] == 0
    client.force_login(archivist)
    assert "there are 20" in client.get("/studio/campaigns/town/hybrid/switching/").text

    for question in town.campaign.questions.filter(known__isnull=True).order_by("item")[:10]:
        value = town.campaign.game.clean(town.truth(question.item))
        set_known(question=question, value=value, by=None)
    monkeypatch.setattr(Contest, "is_lost", True)  # The training on them is set aside.
    town.catch_up()
    assert town.call("get", "switching")["settled"] > 0


def test_the_models_confidence_is_never_shown_where_it_would_mark_gold(make_town):
    town = make_town(4, 0, settings={"transparency": "confidence"})
    town.call("put", "hybrid", hybrid="switching")
    assert town.call("get", "transparency")["shown"] == "guess"
    assert "test question" in str(town.call("put", "transparency", 400, shown="confidence"))
