"""Twenty questions: what is asked next, and where the replies lead."""

import io

import pytest

from benchmarks.games import twenty, twenty_people
from crowd.games.categories.outline import read_outline
from crowd.games.twenty import TwentyQuestions
from tests.games.nested import ATTRIBUTES, OUTLINE, prior_for

SETTINGS = {"categories": read_outline(OUTLINE, [])}


def game_of(wanted):
    return TwentyQuestions(TwentyQuestions.configure(wanted, current=None, revision=1))


def follow(step, says):
    """Gives the last step, and the replies that led to it."""
    so_far = []
    while question := (ask := step(so_far))["question"]:
        so_far.append({"question": question["id"], "reply": says(question, len(so_far))})
    return ask, so_far


def play(game, says, prior=None):
    return follow(lambda so_far: game.step(None, prior, so_far), says)


def seeing(*keys, unsure=(), slips_at=None):
    def says(question, number):
        named = {part.removeprefix("is:") for part in question["id"].split("+")}
        if named & {*unsure}:
            return "unsure"
        return "yes" if bool(named & {*keys}) != (number == slips_at) else "no"

    return says


@pytest.mark.parametrize("slips_at", [None, 0, 1, 2])
def test_one_slip_does_no_harm(slips_at):
    end, _replies = play(game_of(SETTINGS), seeing("building", "mill", slips_at=slips_at))
    assert end["value"] == ["mill"]


def test_a_right_model_saves_questions_and_a_wrong_one_is_outvoted():
    game, says = game_of(SETTINGS), seeing("vehicle", "boat")
    priors = None, prior_for(game, "vehicle", "boat"), prior_for(game, "landscape", "lake")
    alone, helped, misled = (play(game, says, prior) for prior in priors)
    assert alone[0]["value"] == helped[0]["value"] == misled[0]["value"] == ["boat"]
    assert 0 < len(helped[1]) < len(alone[1])


def test_however_sure_the_model_is_it_never_decides_what_the_volunteer_could_not():
    game = game_of(SETTINGS)
    prior = prior_for(game, "vehicle", "boat")
    assert play(game, seeing("vehicle", unsure=("boat", "train")), prior)[0]["value"] == ["vehicle"]
    assert play(game, lambda *_: "unsure", prior)[0]["value"] is None


def test_a_table_of_attributes_is_asked_instead_of_the_names():
    game = game_of(TwentyQuestions.read_file(io.BytesIO(ATTRIBUTES.encode()), name="a.csv"))
    asked = [attribute["question"] for attribute in game.settings["attributes"]]
    assert asked == [
        *("Does it have wheels?", "Does it float?", "Driven by: motor?", "Driven by: muscle?")
    ]

    def having(*texts):
        return play(game, lambda question, _n: "yes" if question["text"] in texts else "no")[0]

    assert having(asked[1], asked[2])["value"] == ["steamer"]
    assert having(asked[3]) == {
        "question": None,
        "value": None,
        "short_list": ["sledge", "toboggan"],
    }


def test_a_round_over_the_api_ends_in_an_answer(make_campaign, player, api, archivist):
    campaign = make_campaign(1, game_name="twenty-questions", settings=SETTINGS)
    campaign.questions.update(prior=prior_for(campaign.game, "vehicle", "boat"))
    someone = player(campaign)
    offer = someone.offer()

    def step(so_far):
        return someone.move(offer, "step", so_far=so_far).json()["ask"]

    assert step([]) == offer["ask"] != campaign.game.card(None, None)
    end, replies = follow(step, seeing("vehicle", "train"))
    someone.answer(offer, end["value"])
    assert campaign.game.words(campaign.answers.get().value) == ["Train"]

    for bad in ([1], [{"question": 1, "reply": "yes"}], [{**replies[0], "reply": []}], replies * 2):
        assert someone.move(offer, "step", so_far=bad).status_code == 400
    preview = {"token": f"preview-{campaign.questions.get().pk}"}
    assert player(campaign, "other").move(offer, "step", so_far=[]).status_code == 404
    assert someone.move(preview, "step", so_far=[]).status_code == 404
    tried = api(archivist).post(f"/api/v1/offers/{preview['token']}/step/", {"so_far": []})
    assert tried.json()["ask"] == offer["ask"]


@pytest.mark.parametrize("source", [twenty.hierarchy, twenty.attributes])
def test_in_simulation_the_model_saves_three_questions_in_ten(source):
    assert twenty.compare(source, 150, models=[twenty_people.MAIN])["target_met"]
