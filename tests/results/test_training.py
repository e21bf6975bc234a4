"""Model versions, and what the model is shown of a campaign."""

import numpy as np
import pytest
from django.core.files.storage import default_storage
from PIL import Image

from citystories.archive.embeddings import embed_media, embeddings, encoder
from citystories.archive.media.attaching import attach_file
from citystories.archive.models import Embedding, Statement
from citystories.jobs.queue import start_job
from citystories.jobs.registry import definition
from crowd.campaigns.known import load_column
from crowd.campaigns.models import Question
from crowd.games.categories import Categories
from crowd.games.protocol import Prediction
from crowd.results.training import lesson_of, train
from crowd.results.versions import KEPT_WEIGHTS, version_in_use, weights_of
from tests.archive.made_files import landscape, write_recording
from tests.campaign_fixtures import truth_of
from tests.tiny_encoder import write_tiny_encoder


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("tiny-siglip"))


@pytest.fixture
def train_as(monkeypatch):
    """Train with a model whose answers are right for the first few questions, and else wrong."""

    def run(campaign, *, right, sure=0.9, silent=0):
        questions = list(campaign.questions.select_related("item").order_by("pk"))
        beliefs = [
            {
                key: sure if (key in truth_of(question.item)) == (index < right) else 1 - sure
                for key in campaign.game.keys
            }
            for index, question in enumerate(questions)
        ]
        beliefs[len(beliefs) - silent :] = [None] * silent
        found = [Prediction(belief, -1, 0.0) for belief in beliefs]
        monkeypatch.setattr(Categories, "predict", lambda game, lesson: found)
        train(campaign)
        return list(campaign.questions.order_by("pk").values_list("prior_version", flat=True))

    return run


def test_a_worse_version_is_kept_with_its_scores_but_not_used(make_campaign, train_as):
    campaign = make_campaign(items=12, known=10)
    train_as(campaign, right=8)

    assert train_as(campaign, right=4, sure=0.8) == [1] * 12
    assert campaign.report.model_version == 1
    assert train_as(campaign, right=9, sure=0.7) == [3] * 12
    scores = campaign.model_versions.values_list("score", "rival_score", "scored_on", "is_adopted")
    assert list(scores) == [(0.8, None, 10, True), (0.4, 0.8, 10, False), (0.9, 0.8, 10, True)]


def test_a_worse_version_speaks_only_of_what_the_better_never_saw(
    make_campaign, train_as, settings
):
    campaign = make_campaign(items=12, known=10)
    first, *_, newly_seen, _ = campaign.questions.order_by("pk")
    made = {"encoder": settings.ENCODER, "vector": np.ones(4, np.float16).tobytes()}
    Embedding.objects.create(media=first.item.cover, **made)
    train_as(campaign, right=8, silent=1)
    Embedding.objects.create(media=newly_seen.item.cover, **made)

    assert train_as(campaign, right=4, sure=0.8) == [1] * 10 + [2, 2]


def test_the_model_that_staff_choose_is_used_whatever_it_scores(make_campaign, train_as):
    campaign = make_campaign(items=12, known=10)
    train_as(campaign, right=8)
    campaign.game.settings["model"] = "svm-td"

    assert train_as(campaign, right=4, sure=0.8) == [2] * 12
    assert version_in_use(campaign).model == "svm-td"


def test_a_game_that_predicts_nothing_has_no_versions(make_campaign, monkeypatch):
    campaign = make_campaign(known=3)
    monkeypatch.setattr(Categories, "predict", lambda game, lesson: [])
    train(campaign)

    assert not campaign.model_versions.exists()
    assert campaign.report.next_training_at


def test_the_latest_weights_are_kept_as_plain_arrays(make_campaign):
    campaign = make_campaign(known=4)
    campaign.collection.items.update(subjects="Regattas")
    train(campaign)
    oldest = version_in_use(campaign).weights
    for _ in range(KEPT_WEIGHTS):
        train(campaign)

    assert "regattas" in weights_of(version_in_use(campaign))["words.names"]
    assert weights_of(campaign.model_versions.first()) == {}
    assert not default_storage.exists(oldest)


def test_the_model_reads_tags_that_someone_looked_at(make_campaign):
    campaign = make_campaign(items=1)
    tag = {"item": campaign.collection.items.get(), "field": "tag", "status": "accepted"}
    Statement.objects.create(**tag, value="regatta")
    Statement.objects.create(**tag, value="unseen", bulk=True)
    Statement.objects.create(**tag, value="its own", scheme=campaign.slug)
    Statement.objects.create(**tag | {"status": "suggested"}, value="unchecked")

    assert lesson_of(campaign).texts.catalogue == ["Plate 0\nregatta"]


def test_the_model_does_not_read_the_subjects_that_gave_the_known_answers(make_campaign):
    campaign = make_campaign(items=1)
    campaign.collection.items.update(subjects="place")
    campaign.collection.mapping = {"labels": "subjects"}
    assert lesson_of(campaign).texts.catalogue == ["Plate 0\nplace"]
    load_column(campaign=campaign, column="labels", by=None)

    assert lesson_of(campaign).texts.catalogue == ["Plate 0"]


def test_what_teaches_is_embedded_first_and_then_what_is_asked_soonest(
    make_campaign, make_collection, settings, tiny_encoder, monkeypatch
):
    make_collection(slug="other")
    campaign = make_campaign(items=6)
    settings.ENCODER = tiny_encoder
    monkeypatch.setattr("crowd.results.embedding.BATCH", 1)
    questions = campaign.questions.order_by("pk")
    pks = list(questions.values_list("pk", flat=True))
    questions.update(priority=1)
    questions.filter(pk=pks[5]).update(known_source=Question.Known.AUDIT, priority=0)
    questions.filter(pk=pks[3]).update(answer_count=1, priority=0)
    questions.filter(pk=pks[4]).update(priority=2)
    list(definition("results.embed").steps(campaign_id=campaign.pk))

    covers = list(questions.values_list("item__cover", flat=True))
    order = [covers.index(embedding.media_id) for embedding in embeddings().order_by("pk")]
    assert order == [5, 3, 4, 0, 1, 2]
    assert [seen.count(",") for seen in lesson_of(campaign).texts.seen] == [4] * 6


def test_another_encoder_sees_the_pictures_anew(make_campaign, settings, tiny_encoder, run_jobs):
    campaign = make_campaign(items=3)
    run_jobs()
    settings.ENCODER = tiny_encoder
    start_job("results.train", campaign_id=campaign.pk)
    run_jobs()

    assert campaign.questions.filter(prior__isnull=False).count() == embeddings().count() == 3


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.mkv", "ffv1")])
def test_a_film_is_seen_by_its_frames_and_a_sound_not_at_all(
    make_collection, settings, tiny_encoder, tmp_path, name, codec
):
    item = make_collection(items=1).items.get()
    film = attach_file(item, write_recording(tmp_path / name, codec, None, seconds=4), name)
    sound = attach_file(item, write_recording(tmp_path / "b.wav", None, "pcm_s16le"), "b.wav")
    settings.ENCODER = tiny_encoder
    embed_media([film, sound])

    found = np.frombuffer(film.embeddings.get().vector, np.float16)
    scenes = [landscape(second, (64, 48)) for second in range(4)]
    whole, poster = encoder().items([scenes, [Image.open(default_storage.open(film.web))]])
    assert np.linalg.norm(found - whole) < np.linalg.norm(found - poster) / 2
    assert not sound.embeddings.get().vector
