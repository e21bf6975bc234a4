import random

from django.db.models import Sum

from citystories.archive.collections import delete_collection
from citystories.jobs.queue import start_job
from crowd.rewards import ledger
from crowd.rewards.models import Entry


def honours(api, user):
    return api(user).get("/api/v1/me/rewards/").json()["honours"]


def test_every_total_equals_the_ledger(make_campaign, earn, api, set_day):
    rng, campaigns = random.Random(1), [make_campaign(1, slug="a"), make_campaign(1, slug="b")]
    for day in range(12):
        set_day(day)
        if day == 5:  # Monday
            last_week = Entry.objects.latest("pk").pk
        for _ in range(15):
            reason = rng.choice(["answer", "answer", "undone", "bonus", "card"])
            points = -rng.randrange(4) if reason == "undone" else rng.randrange(20)
            earn(rng.choice("xyz"), points, rng.choice([*campaigns, None]), reason)
    for campaign in [*campaigns, None]:
        for period, after in (("all", 0), ("week", last_week)):
            lines = Entry.objects.filter(pk__gt=after)
            lines = lines.filter(campaign=campaign) if campaign else lines
            choice = {"period": period} | ({"campaign": campaign.slug} if campaign else {})
            top = api().get("/api/v1/leaderboard/", choice).json()["top"]
            sums = dict(lines.values_list("volunteer__username").annotate(Sum("points")))
            assert {row["name"]: row["points"] for row in top} == sums


def test_an_award_takes_three_statements(make_campaign, volunteer, django_assert_num_queries):
    ids = {"volunteer_id": volunteer.pk, "campaign_id": make_campaign(1).pk}
    assert ledger.award(volunteer_id=volunteer.pk, reason="card", points=5) == 5
    with django_assert_num_queries(3):
        assert ledger.award(**ids, reason="answer", points=7) == 7


def test_points_outlive_a_deleted_collection(make_campaign, player, api):
    campaign = make_campaign(3)
    ada = player(campaign)
    ada.play()
    before = honours(api, ada.user)["points"]
    delete_collection(collection=campaign.collection)
    lines = api(ada.user).get("/api/v1/me/ledger/").json()["results"]
    assert honours(api, ada.user)["points"] == sum(line["points"] for line in lines) == before > 0


def test_a_streak_lasts_until_a_day_is_missed(earn, api, set_day):
    for day in (0, 1, 1, 2):
        set_day(day)
        ada = earn("ada", 10)
    set_day(3)
    assert (honours(api, ada)["streak"], honours(api, ada)["today"]) == (3, 0)
    set_day(4)
    assert honours(api, ada)["streak"] == 0
    found = honours(api, earn("ada", 10))
    assert (found["streak"], found["best_streak"]) == (1, 3)
    assert [b["name"] for b in found["badges"] if b["is_earned"]] == ["First light", "Kindled"]


def test_only_play_that_earns_points_feeds_the_streak_and_the_goal(earn, api, set_day):
    earn("ada", 10)
    set_day(1)
    earn("ada", 5, reason="bonus")
    earn("ada", -10, reason="undone")
    found = honours(api, earn("ada", 0))
    assert (found["streak"], found["today"], found["confirmed"], found["answers"]) == (1, 0, 1, 0)
    earn("ada", 30)
    earn("ada", 20)
    found = honours(api, earn("ada", -20, reason="undone"))
    assert (found["streak"], found["today"], found["answers"]) == (2, 30, 1)


def test_a_title_follows_the_points(earn, api):
    assert honours(api, earn("ada", 149))["title"]["name"] == "Newcomer"
    assert honours(api, earn("ada", 1))["title"]["name"] == "Apprentice"
    assert honours(api, earn("ada", 10**6))["next_title"] is None


def test_an_upload_is_rewarded_once(make_collection, volunteer, run_jobs, api):
    item = make_collection(1).items.get()
    for item_id in (item.pk, item.pk, item.pk + 1):
        start_job("rewards.upload", user_id=volunteer.pk, item_id=item_id)
        run_jobs()
    found = honours(api, volunteer)
    assert found["points"] == 50
    assert [badge["name"] for badge in found["badges"] if badge["is_earned"]] == ["Donor"]
