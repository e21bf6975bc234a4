import pytest

from crowd.campaigns.models import Answer


@pytest.fixture
def helper(make_campaign, player):
    """Someone who has answered six questions on a public collection, all now settled."""
    campaign = make_campaign(6)
    campaign.collection.visibility = "public"
    campaign.collection.save()
    ada = player(campaign)
    ada.play()
    campaign.questions.update(state="settled")
    return ada


def impact(ada):
    found = ada.client.get("/api/v1/me/impact/").json()
    return found["settled"], found["accepted"], sorted(item["title"] for item in found["latest"])


def test_the_profile_shows_what_counted_answers_settled_but_no_gold(helper, client):
    accepted, gold, corrected, still_open, undone, _settled = (
        helper.campaign.questions.filter(item__title=f"Plate {n}") for n in range(6)
    )
    accepted.update(state="reviewed", review="accepted")
    gold.update(known=["place"])
    corrected.update(state="reviewed", review="corrected")
    still_open.update(state="open")
    Answer.objects.filter(question__in=undone).update(discount="undone")
    assert impact(helper) == (2, 1, ["Plate 0", "Plate 5"])
    client.force_login(helper.user)
    page = client.get("/me/").text
    assert [n for n in range(6) if f"Plate {n}" in page] == [0, 5]


def test_the_profile_counts_private_items_without_showing_them(helper):
    collection = helper.campaign.collection
    collection.items.exclude(title="Plate 2").update(status="hidden")
    assert impact(helper) == (6, 0, ["Plate 2"])
    collection.visibility = "private"
    collection.save()
    assert impact(helper) == (6, 0, [])


def test_only_a_guest_is_warned_before_signing_out(make_user, client):
    for role in ("guest", "volunteer"):
        client.force_login(make_user(role, role))
        assert ("points and badges are lost" in client.get("/me/").text) == (role == "guest")


def test_a_certificate_states_what_was_earned(make_campaign, volunteer, earn, client):
    campaign = make_campaign(1, title="Glass plates")
    client.force_login(volunteer)
    assert client.get("/api/v1/me/certificate/").status_code == 404
    assert "Earn your first points" in client.get("/me/certificate/").text
    earn("volunteer", 1234, campaign)
    earn("volunteer", 5, reason="card")
    page = client.get("/me/certificate/?campaign=town").text
    assert "1,234" in page and "Glass plates" in page
    found = client.get("/api/v1/me/certificate/").json()
    assert (found["points"], found["answers"], found["title"]) == (1239, 1, "Explorer")
