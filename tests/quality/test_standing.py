from datetime import timedelta

import numpy as np
import pytest
from django.db.models import F

from benchmarks.trust import people
from benchmarks.trust.simulation import Simulation
from crowd.campaigns.models import Question
from crowd.quality.models import Standing
from crowd.quality.pausing import set_trusted
from mlcore.standing import Record, assess, kappa
from tests.quality.conftest import get_paused, opposite, purpose, standing, take_round


def counted(campaign):
    return sum(campaign.questions.values_list("answer_count", flat=True))


def test_a_pause_sets_answers_aside_and_reopens_what_relied_on_them(
    without_quiz, player, review, api, archivist
):
    campaign = without_quiz(items=90, known=30, fixed_answers=1, budget=80)
    ann, staff = player(campaign), api(archivist)
    get_paused(ann)
    given = counted(campaign)
    assert campaign.questions.filter(state="settled").count() == given > 0
    review(campaign)
    campaign.refresh_from_db()
    assert (counted(campaign), campaign.spent, ann.offer()) == (0, 0, None)
    assert not campaign.questions.filter(state="settled").exists()

    address = f"/api/v1/campaigns/town/volunteers/{ann.user.pk}/"
    why = staff.get(address).json()
    assert (why["stage"], why["accuracy"], why["answers"]["set_aside"]) == ("paused", 0, given)
    assert why["known_count"] == len(why["checks"]) > 3
    assert staff.patch(address, {"stage": "playing"}).json()["stage"] == "playing"
    review(campaign)
    assert (counted(campaign), standing(ann).stage) == (given, "playing")


def test_practice_is_the_way_back_and_the_old_answers_stay_out(without_quiz, player, review):
    ann = player(without_quiz(items=120, known=50))
    get_paused(ann)
    for value, stage in (([], "paused"), (None, "playing")):
        reply = ann.client.post("/api/v1/campaigns/town/practice/").json()
        assert purpose(reply["next"]) == reply["stage"] == "practice"
        assert take_round(ann, value)[-1]["stage"] == stage
    fresh = [offer for offer in ann.play(most=12) if purpose(offer) == "real"]
    review(ann.campaign)
    assert (standing(ann).stage, counted(ann.campaign)) == ("playing", len(fresh))


def test_with_nothing_to_practise_on_a_days_rest_is_the_way_back(without_quiz, player):
    ann = player(without_quiz(items=90, known=9))
    get_paused(ann)
    refusal = ann.client.post("/api/v1/campaigns/town/practice/")
    assert (refusal.status_code, "tomorrow" in refusal.json()["detail"]) == (400, True)
    Standing.objects.update(paused_at=F("paused_at") - timedelta(days=1))
    assert ann.client.post("/api/v1/campaigns/town/practice/").json()["stage"] == "playing"


def test_staff_can_pause_someone_for_good(without_quiz, player, client, archivist):
    ann = player(without_quiz(items=40, known=20))
    held = ann.offer()
    client.force_login(archivist)
    address = f"/studio/campaigns/town/volunteers/{ann.user.pk}/"
    page = client.post(address, {"action": "pause", "note": "<b>Rude</b>"}, follow=True)
    assert "&lt;b&gt;Rude" in page.text
    reply = ann.answer(held)
    assert (reply["counted"], reply["points"], reply["next"]) == (False, 0, None)
    assert ann.client.post("/api/v1/campaigns/town/practice/").status_code == 400


def test_a_trusted_volunteer_is_never_paused(without_quiz, player, review):
    ann = player(without_quiz(items=90, known=30))
    get_paused(ann)
    set_trusted(volunteer=ann.user, trusted=True, by=None)
    for _turn in range(40):
        ann.answer(offer := ann.offer(), opposite(ann, offer))
    review(ann.campaign)
    assert (standing(ann).stage, standing(ann).level) == ("playing", "doubt")


def test_calling_everything_ambiguous_is_no_way_round_gold(without_quiz, player):
    ann = player(without_quiz(items=140, known=40))
    ann.play([], ambiguous=True)
    assert standing(ann).stage == "paused"


def test_other_people_alone_can_show_that_someone_is_not_looking(make_campaign, player, review):
    campaign = make_campaign(items=60, fixed_answers=3)
    lazy, ann, bob = (player(campaign, name) for name in ("lazy", "ann", "bob"))
    lazy.play(["place"])
    ann.play()
    review(campaign)
    assert {standing(lazy).stage, standing(ann).stage} == {"playing"}  # One word against another.
    bob.play()
    review(campaign)
    assert [standing(who).stage for who in (lazy, ann, bob)] == ["paused", "playing", "playing"]


def test_neither_the_model_nor_a_crowd_of_guests_can_pause_anyone(make_campaign, player, review):
    campaign = make_campaign(items=40, fixed_answers=5)
    Question.objects.update(prior=dict.fromkeys(people.FREQUENCIES, 0.99))
    ann = player(campaign)
    ann.play()
    for name in ("one", "two"):
        guest = player(campaign, name, "guest")
        while offer := guest.offer():
            guest.answer(offer, opposite(guest, offer))
    review(campaign)
    assert (standing(ann).stage, standing(ann).level) == ("playing", "unknown")


def test_an_accurate_person_is_safe_where_other_people_share_their_mistakes():
    """All the items are alike. Whatever varies in the others' answers is a common error."""
    rng = np.random.default_rng(0)
    said, others = np.tile([1.0, 0, 0, 0, 0], (200, 1)), 1.0 * (rng.random((200, 5)) < 0.2)
    record = Record(said, others, np.zeros(200, dtype=bool), np.full(200, -0.05))
    assert assess(record, bar=0.4).level == "unknown"
    assert assess(record._replace(straying=np.full(200, 0.05)), bar=0.4).level == "failing"


@pytest.mark.parametrize(("wrong", "fails"), [(3, False), (12, True)])
def test_a_few_photos_got_wholly_wrong_are_bad_luck(wrong, fails):
    known = 1.0 * (np.random.default_rng(0).random((20, 5)) < 0.3)
    said = np.vstack([1 - known[:wrong], known[wrong:]])
    found = assess(Record(said, known, np.ones(20, dtype=bool), np.zeros(20)), bar=0.4)
    assert (found.level == "failing") == fails


def test_kappa_is_cohens():
    from sklearn.metrics import cohen_kappa_score

    first, second = np.random.default_rng(0).integers(3, size=(2, 50))
    second[:25] = first[:25]
    assert kappa(np.eye(3)[first], np.eye(3)[second]) == pytest.approx(
        cohen_kappa_score(first, second)
    )


def test_in_a_small_simulation_bad_actors_are_stopped_and_earn_less(db):
    kinds = [*people.BAD, "careful", *["honest"] * 5]
    played = Simulation("small", kinds, items=250, seed=1).play(most=70)
    bad, (careful, *honest) = played.actors[:6], played.actors[6:12]
    assert all(actor.is_stopped and actor.bad_answers <= 60 for actor in bad)
    assert all(actor.passed_first and not actor.is_stopped for actor in [careful, *honest])
    assert max(actor.points / actor.answers for actor in bad) < careful.points / careful.answers
    assert not any(actor.starved for actor in honest)
    assert played.accuracy()[0] > 0.9
