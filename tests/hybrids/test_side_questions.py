import pytest

from citystories.archive.models import Item, Statement
from crowd.campaigns import lifecycle
from crowd.campaigns.known import set_known
from crowd.campaigns.models import Campaign
from crowd.campaigns.seats import join
from crowd.hybrids.jobs import follow_side_questions
from crowd.hybrids.study import ask_labelled_first, merged_answers, study
from crowd.results.review import review_question
from crowd.visitors.erasing import erase_account
from tests.conftest import PASSWORD

WATER, CLOUD = "Is there water?", "Is it cloudy?"
COMPARE = "/api/v1/campaigns/town/comparisons/"


def ask(town, *questions, **body):
    slug = town.call("post", "side-questions", questions=questions, **body)["companion"]
    return Campaign.objects.get(slug=slug)


def test_side_answers_teach_the_model_and_stay_out_of_the_catalogue(make_town, regular):
    town = make_town(48, settings={"hybrid": "loop"})
    companion = ask(town, WATER, CLOUD)
    town.catch_up()
    unclear = [
        q for q in town.campaign.questions.filter(known__isnull=True) if not town.is_easy(q.item)
    ]
    assert max(max(question.prior.values()) for question in unclear) < 0.7

    def look(item, _offer):
        return [WATER] * (town.truth(item) == "harbour") + [CLOUD] * (int(item.identifier) % 7 < 3)

    town.play(regular(companion), look)
    town.catch_up()
    for question in unclear:
        question.refresh_from_db()
        assert question.prior[town.truth(question.item)] > 0.7
    state = town.call("get", "side-questions")
    assert {q["text"]: q["gain"]["helps"] for q in state["questions"]} == {
        WATER: True,
        CLOUD: False,
    }
    assert state["together"]["after"] == 1 > state["together"]["before"]
    assert companion.questions.filter(answer_count=1).count() == 48
    assert not Statement.objects.filter(scheme=companion.slug).exists()

    town.call("post", "side-questions/remove", key=state["questions"][0]["key"])
    study(town.campaign)
    assert [*town.campaign.questions.first().features] == [state["questions"][1]["key"]]
    town.call("put", "hybrid", hybrid="joint")
    study(town.campaign)
    assert not town.campaign.questions.filter(features__isnull=False).exists()
    assert Campaign.objects.get(pk=companion.pk).status == "finished"


def test_a_side_question_borrows_nothing_from_another(make_town, regular):
    town = make_town(24, 0, settings={"hybrid": "loop"})
    companion = ask(town, WATER, CLOUD, "Is it night?")
    town.play(regular(companion), lambda item, _offer: [[WATER], [], [WATER], [CLOUD]][item.pk % 4])
    merged = merged_answers(companion)
    assert len({said["is-it-cloudy"] for item, said in merged.items() if item % 4 < 3}) == 1
    assert len({said["is-it-night"] for said in merged.values()}) == 1


def test_labelled_items_are_asked_first_with_as_many_others_and_not_as_a_probe(make_town, regular):
    town = make_town(24, known=5, settings={"hybrid": "loop"})
    town.catch_up()
    companion = ask(town, WATER)
    town.run_jobs()
    met = town.play(regular(companion), lambda _item, _offer: [], most=10)
    questions = town.campaign.questions
    labelled = questions.filter(known__isnull=False)
    coming = questions.filter(state="open").order_by("-priority")[:5]
    assert {question.item for question, _offer in met} == {q.item for q in (*labelled, *coming)}

    assert town.staff.get(f"/api/v1/campaigns/{companion.slug}/probe/").status_code == 404
    for question in questions.filter(state="open").order_by("priority")[:3]:
        set_known(question=question, value={"hill": True, "harbour": False}, by=None)
    ask_labelled_first(town.campaign, companion)
    assert companion.questions.filter(min_answers=1).count() == 2 * 8


def test_an_erased_volunteer_leaves_no_nomination(make_town, player):
    town = make_town(4, 0, settings={"hybrid": "loop"})
    leaver = player(town.campaign)
    assert leaver.client.post(COMPARE, {"text": "Is it my house?"}).status_code == 204
    erase_account(user=leaver.user, password=PASSWORD)
    town.run_jobs()
    assert town.call("get", "nominations") == []


def test_sams_is_four_questions_however_often_it_is_added(make_town):
    town = make_town(4, 0, settings={"hybrid": "loop"})
    ask(town, sams=True)
    assert len(ask(town, "does it name a source?", sams=True).game.keys) == 4
    town.call("post", "side-questions", 400, questions=[f"Is it {n}?" for n in range(6)])
    town.call("post", "side-questions", 400, questions=["?" * 81])
    town.call("post", "side-questions/remove", 400, key="none")


def test_the_companion_is_open_to_the_same_people_for_as_long(make_town, player):
    town = make_town(4, 0, start=False, settings={"hybrid": "loop"})
    campaign, companion = town.campaign, ask(town, WATER)
    assert companion.status == "draft"
    lifecycle.start_campaign(campaign=campaign, by=None, audience="invited")
    follow_side_questions()
    guest, link = player(companion), campaign.links.get()
    assert guest.client.post("/api/v1/campaigns/town/companion/").status_code == 404
    join(campaign=campaign, volunteer=guest.user, link=link)
    assert guest.client.post("/api/v1/campaigns/town/companion/").json() == {"slug": companion.slug}
    assert guest.offer()
    lifecycle.close_link(link=link, by=None)
    assert not Campaign.objects.open_to(guest.user).exists()
    lifecycle.pause_campaign(campaign=campaign, by=None)
    follow_side_questions()
    assert Campaign.objects.get(pk=companion.pk).status == "paused"


@pytest.fixture
def confused(make_town, archivist):
    town = make_town(16, known=8, settings={"hybrid": "loop"})
    for question in town.campaign.questions.filter(known__isnull=True):
        review_question(question=question, value=town.truth(question.item), by=archivist)
    town.catch_up()
    return town


def test_a_comparison_shows_neither_gold_nor_hidden_items(confused, player):
    town, client = confused, player(confused.campaign).client
    pairs = town.campaign.confused_pairs.order_by("pk")
    for pair in pairs:
        assert town.truth(pair.first.item) == pair.category != town.truth(pair.second.item)
        assert pair.first.known is pair.second.known is None
    first, second, *_others = pairs
    shown = client.get(COMPARE).json()
    assert (shown["pair"], shown["first"]["title"]) == (first.pk, "Old view")
    assert client.get(shown["first"]["media_url"])["Content-Type"] == "image/jpeg"
    set_known(question=first.second, value={"hill": True, "harbour": False}, by=None)
    assert client.get(shown["first"]["media_url"]).status_code == 404
    assert client.get(COMPARE).json()["pair"] == second.pk
    Item.objects.update(status="hidden")
    assert client.get(COMPARE).status_code == 204


def test_a_nomination_is_asked_only_once_staff_approve_it(confused, player):
    town = confused
    one, other = (player(town.campaign, name).client for name in ("one", "other"))
    pair = one.get(COMPARE).json()["pair"]
    for client, text in (
        (one, "spam"),
        (one, "any boats"),
        (one, "any boats"),
        (other, "Any boats?"),
    ):
        assert client.post(COMPARE, {"text": text, "pair": pair}).status_code == 204
    assert one.post(COMPARE, {"text": "?!"}).status_code == 400
    assert one.get(COMPARE).json()["pair"] != pair
    boats, spam = town.call("get", "nominations")
    assert (boats["people"], town.call("get", "side-questions")["questions"]) == (2, [])
    town.call("post", "nominations", 204, nomination=spam["id"], approve=False)
    town.call("post", "nominations", 204, nomination=boats["id"], approve=True, text="Any boats?")
    town.call("post", "nominations", 400, nomination=spam["id"], approve=True)
    assert [q["text"] for q in town.call("get", "side-questions")["questions"]] == ["Any boats?"]
    other.post(COMPARE, {"text": "Spam!"})
    assert town.call("get", "nominations") == []
    codes = [one.post(COMPARE, {"text": f"Idea {n}"}).status_code for n in range(11)]
    assert codes == [204] * 10 + [400]
