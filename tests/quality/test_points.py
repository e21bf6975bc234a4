from crowd.quality.models import Standing
from crowd.rewards import ledger


def total(who):
    return ledger.total_of(volunteer_id=who.user.pk, campaign_id=who.campaign.pk)


def test_an_answer_earns_more_as_its_author_proves_accurate(without_quiz, player, review):
    ann = player(without_quiz(items=90, known=20))
    while (first := ann.answer(ann.offer()))["feedback"]:
        pass
    ann.play(most=45)
    review(ann.campaign)
    assert ann.answer(ann.offer())["points"] > 1.5 * first["points"]
    assert ann.answer(ann.offer(), [], ambiguous=True)["points"] == 1


def test_a_bonus_comes_once_when_other_people_confirm_an_answer(make_campaign, player, review):
    campaign = make_campaign(items=1, fixed_answers=4)
    ann, bob, cat, dan = everyone = [player(campaign, name) for name in ("a", "b", "c", "d")]
    base = ann.answer(ann.offer(), ["place"])["points"]
    review(campaign)
    assert total(ann) == base
    for who, value in ((bob, ["place"]), (cat, ["event"]), (dan, ["place"])):
        if who is dan:
            who.offer()
            Standing.objects.filter(participation__volunteer=dan.user).update(level="doubt")
        who.answer(who.offer(), value)
        review(campaign)
    assert [total(who) - base for who in everyone] == [5, 5, 0, 0]


def test_undoing_takes_the_bonus_back_too(make_campaign, player, review):
    campaign = make_campaign(items=1)
    ann = player(campaign, "ann")
    (offer,) = ann.play()
    player(campaign, "bob").play()
    review(campaign)
    earned = total(ann)
    assert ann.move(offer, "undo").json()["total"] == 0
    ann.answer(offer)
    review(campaign)
    assert total(ann) == earned


def test_guests_who_may_be_one_person_confirm_nothing(make_campaign, player, review):
    campaign = make_campaign(items=1)
    one, two = player(campaign, "one", "guest"), player(campaign, "two", "guest")
    base = one.answer(one.offer())["points"]
    two.play()
    review(campaign)
    assert (total(one), total(two)) == (base, base)
