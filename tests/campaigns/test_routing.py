import pytest
from django.db import connection

from citystories.archive.models import Item
from crowd.campaigns.lifecycle import close_link, start_campaign
from crowd.campaigns.models import Question
from crowd.campaigns.seats import join


@pytest.mark.parametrize(
    ("audience", "role", "status"),
    [
        ("anyone", "guest", 200),
        ("accounts", "guest", 404),
        ("accounts", "volunteer", 200),
        ("invited", "volunteer", 404),
        ("invited", "archivist", 200),
    ],
)
def test_only_the_chosen_audience_may_play(make_campaign, player, audience, role, status):
    someone = player(make_campaign(audience=audience), role=role)
    assert someone.client.post("/api/v1/campaigns/town/offers/").status_code == status


def test_a_draft_is_open_to_no_volunteer(make_campaign, player):
    someone = player(make_campaign(start=False))
    assert someone.client.post("/api/v1/campaigns/town/offers/").status_code == 404


def test_closing_a_link_ends_its_invitations(make_campaign, player):
    campaign = make_campaign(audience="invited")
    ann, link = player(campaign), campaign.links.get()
    join(campaign=campaign, volunteer=ann.user, link=link)
    offer = ann.offer()
    close_link(link=link, by=None)
    assert ann.move(offer, "answer", value=[]).status_code == 403
    assert ann.client.get(offer["media_url"]).status_code == 404


def test_an_item_out_of_circulation_is_not_offered(make_campaign, player):
    campaign = make_campaign(items=3)
    Item.objects.filter(identifier="0000").update(status="hidden")
    Item.objects.filter(identifier="0001").update(embargo_until="2999-01-01")
    assert [offer["title"] for offer in player(campaign).play()] == ["Plate 2"]


def test_what_is_started_is_finished_first(make_campaign, player):
    campaign = make_campaign(items=50)
    first = player(campaign, "ann").play(most=5)
    second = player(campaign, "bob").play(most=5)
    assert {offer["title"] for offer in first} == {offer["title"] for offer in second}


def test_a_budget_shows_every_item_to_someone_before_any_is_asked_twice(
    make_campaign, player, run_jobs
):
    campaign = make_campaign(items=8, budget=8)
    run_jobs()
    Question.objects.update(prior=dict.fromkeys(campaign.game.keys, 0.01))
    offers = player(campaign, "ann").play(["event"], most=3) + player(campaign, "bob").play()
    assert len({offer["title"] for offer in offers}) == len(offers) == 7  # Ann still holds one.


def test_under_a_budget_the_least_certain_question_comes_first(make_campaign, player, run_jobs):
    campaign = make_campaign(
        items=6, budget=3, settings={"categories": ["cat", "dog"]}, start=False
    )
    run_jobs()
    Question.objects.update(prior={"cat": 0.99, "dog": 0.01})
    Question.objects.filter(item__identifier="0004").update(prior={"cat": 0.5, "dog": 0.5})
    start_campaign(campaign=campaign, by=None, audience="anyone")
    run_jobs()
    assert player(campaign).offer()["title"] == "Plate 4"


@pytest.mark.parametrize(
    ("profile", "item"),
    [
        ({"languages": ["de"]}, {"language": "ger"}),
        ({"latitude": 46.2, "longitude": 7.4}, {"latitude": 46.25, "longitude": 7.3}),
    ],
)
def test_people_get_what_they_can_read_and_what_is_near(make_campaign, player, profile, item):
    campaign = make_campaign(items=6)
    Item.objects.update(language="fre", latitude=60, longitude=20)
    Item.objects.filter(identifier="0003").update(**item)
    ann = player(campaign)
    type(ann.user).objects.update(**profile)
    assert ann.offer()["title"] == "Plate 3"


def test_people_get_the_topics_that_they_chose(make_campaign, player):
    campaign = make_campaign(items=6, topic_column="area")
    ann = player(campaign)
    for topic in campaign.topics:
        type(ann.user).objects.update(interests=[topic.upper()])
        campaign.participations.all().delete()
        assert ann.question(ann.offer()).item.record["area"] == topic
    assert campaign.topics == ["north", "south"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Counts SQLite's own instructions.")
def test_a_lone_volunteer_does_not_rescan_their_own_answers(make_campaign, player):
    ann, work = player(make_campaign(items=900)), []
    for _third in range(3):
        ticks = []
        connection.connection.set_progress_handler(lambda ticks=ticks: ticks.append(1), 100)
        ann.play(["place"], most=280)
        work.append(len(ticks))
    connection.connection.set_progress_handler(None, 0)
    assert work[2] < 1.3 * work[1]
