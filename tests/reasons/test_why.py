"""Explanations and reasons, as staff use them."""

import io

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image

from citystories.archive import embeddings
from citystories.archive.models import Item, Media
from citystories.curation.models import Gift
from citystories.curation.withdrawal import remove_gift
from crowd.campaigns.known import set_known
from crowd.learning.choosing import choose_model
from crowd.quality.models import ExpertTask
from crowd.reasons.models import Explanation
from crowd.results.audit import draw_for_audit
from crowd.results.versions import Contest
from mlcore.model.classifier import fold_of
from tests.campaign_fixtures import truth_of

PAGE = "/studio/campaigns/town/review/why/"


def test_a_reason_marked_wrong_stops_counting_though_the_model_then_scores_worse(desk):
    desk.train()
    assert desk.ask(40).status_code == 202
    pulls, before = desk.pulls(40, "person"), desk.question(40).prior["person"]
    assert max(pulls, key=pulls.get) == "Müller"

    reason = desk.tell("person", "words", "MULLER").json()
    desk.run_jobs()

    assert desk.question(40).prior["person"] < before - 0.15
    assert desk.pulls(40, "person")["Müller"] == 0
    *_, earlier, later = desk.campaign.model_versions.all()
    assert later.score < earlier.score
    assert desk.pulls(40, "place")["Müller"] != 0
    assert desk.client.delete(f"{desk.base}reasons/{reason['id']}/").status_code == 204
    desk.run_jobs()
    assert desk.question(40).prior["person"] == pytest.approx(before, abs=0.02)


def test_an_added_reason_moves_the_items_that_have_it_and_no_others(desk):
    desk.train()
    before = [desk.question(number).prior["event"] for number in (41, 42)]

    assert [desk.tell("event", "added", "goose  fair").status_code for _ in "12"] == [201, 201]
    desk.run_jobs()

    assert before[0] < 0.3 and desk.question(41).prior["event"] > 0.55
    assert desk.question(42).prior["event"] == pytest.approx(before[1], abs=0.02)
    assert desk.pulls(41, "event")["goose fair"] > 2
    assert len(desk.client.get(f"{desk.base}reasons/").json()) == 1


@pytest.mark.parametrize(
    "said",
    [("nothing", "added", "fair"), ("event", "picture", "fair"), ("event", "added", "?!")],
)
def test_a_reason_that_could_do_nothing_is_refused(desk, said):
    assert desk.tell(*said).status_code == 400
    assert not desk.campaign.reasons.exists()


def test_neighbours_are_visible_items_that_the_explaining_model_learned_from(desk):
    Item.objects.filter(identifier="0000").update(title="Müller")
    desk.train()
    found = desk.why(0)
    near = {one["question"]: one for one in found["neighbours"]}

    assert found["is_held_out"] and len(near) > 2
    assert fold_of([desk.question(0).pk])[0] not in fold_of(list(near))
    for one in near.values():
        item = Item.objects.get(pk=one["item"])
        assert "Müller" in item.title and one["labels"] == truth_of(item)
    Item.objects.filter(questions__in=near).update(status="binned")
    assert not {one["question"] for one in desk.why(0)["neighbours"]} & set(near)


def test_a_guess_is_not_explained_by_words_that_came_later(desk):
    desk.train()
    Item.objects.filter(identifier="0040").update(title="Old harbour by Rossi")

    assert desk.why(40)["state"] == "outdated"


def test_a_losing_version_explains_the_guesses_that_it_gave(desk, monkeypatch):
    desk.train()
    desk.campaign.questions.filter(pk=desk.question(40).pk).update(prior=None)
    monkeypatch.setattr("crowd.results.training.contest", lambda *_, **__: Contest(1, 0, 0, 1))
    desk.train()

    *_, winner, loser = desk.campaign.model_versions.values_list("number", flat=True)
    assert [desk.why(number)["version"] for number in (40, 41)] == [loser, winner]


def test_it_says_when_there_is_no_guess_or_the_model_is_a_baseline(desk, archivist):
    assert desk.ask(40).json()["state"] == "no_guess"
    choose_model(campaign=desk.campaign, model="logistic-td", by=archivist)

    assert desk.ask(40).json()["state"] == "baseline"
    assert desk.tell("event", "added", "fair").status_code == 400


def test_nothing_is_shown_of_an_item_that_waits_for_a_blind_label(desk, archivist, player):
    desk.train()
    ExpertTask.objects.create(question=desk.question(40))
    desk.campaign.questions.filter(pk=desk.question(41).pk).update(answer_count=1)
    audited = draw_for_audit(campaign=desk.campaign, by=archivist)

    for number in (40, 41):
        found = desk.why(number)
        assert (found["state"], found["categories"], found["neighbours"]) == ("blind", [], [])
    set_known(question=audited, value=desk.campaign.game.clean(["event"]), by=archivist)
    assert desk.why(41)["state"] == "ready"
    desk.client = player(desk.campaign).client
    assert desk.ask(41).status_code == 403


def test_a_withdrawn_gift_leaves_no_explanation(desk):
    desk.train()
    assert "harbour" in desk.pulls(40, "place")
    item = desk.question(40).item

    remove_gift(Gift.objects.create(item=item, approved_at=desk.campaign.created_at))

    assert not Explanation.objects.exists()
    assert desk.ask(40).status_code == 404


def test_a_volunteers_reason_is_offered_for_adding(desk, client, archivist, player):
    desk.train()
    player(desk.campaign).play(reason="A <b>goose</b> market, surely")
    chosen = truth_of(desk.question(41).item)
    desk.why(41)
    client.force_login(archivist)

    def page(category):
        return client.get(PAGE, {"question": desk.question(41).pk, "category": category}).text

    assert "Add “Goose”" in page(chosen[0]) and "<b>goose" not in page(chosen[0])
    assert "surely" not in page(min(set(desk.campaign.game.keys) - set(chosen)))


class Redness:
    """Stands in for the encoder: it sees how much of a picture is red."""

    looked_at = 0

    def pictures(self, pictures):
        self.looked_at += len(pictures)
        red = np.array([(np.asarray(one)[..., 1] < 60).mean() * 9 for one in pictures])
        return np.stack([np.sin(red), np.cos(red)], axis=1).astype(np.float32)

    def items(self, views):
        return self.pictures([view for view, *_ in views])

    def texts(self, texts):
        return np.full((len(texts), 2), 0.5**0.5, np.float32)


def test_the_heat_map_finds_what_the_model_goes_by_and_looks_once(desk, settings, monkeypatch):
    settings.ENCODER, encoder = "redness", Redness()
    monkeypatch.setattr(embeddings, "load_encoder", lambda name: encoder)
    picture, file = Image.new("RGB", (60, 60), "white"), io.BytesIO()
    picture.paste("red", (40, 0, 60, 20))
    picture.save(file, "PNG")
    objects = [item for item in Item.objects.all() if "object" in truth_of(item)]
    name = default_storage.save("red.png", ContentFile(file.getvalue()))
    Media.objects.filter(item__in=[*objects, desk.question(41).item]).update(web=name)
    desk.train("results.embed")

    found = desk.why(41)
    heat = np.array(next(case["heat"] for case in found["categories"] if case["key"] == "object"))

    assert heat[:2, 4:].min() > heat[3:].max() and heat.argmax() == 5
    assert all("object" in one["labels"] for one in found["neighbours"])
    looked_at = encoder.looked_at
    desk.tell("event", "added", "fair")
    desk.run_jobs()
    again = desk.why(41)
    assert again["version"] > found["version"] and again["categories"][0]["heat"]
    assert encoder.looked_at == looked_at
