"""Work an explanation out. Only the model process runs this."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from citystories.archive import embeddings
from citystories.archive.models import Item
from citystories.jobs.registry import Progress
from crowd.campaigns.models import Campaign, Question
from crowd.games.protocol import Lesson
from crowd.reasons.asking import stamp_of, version_behind
from crowd.reasons.models import Explanation
from crowd.results.embedding import picture_vectors
from crowd.results.inputs import texts_of
from crowd.results.statistics import categories_game
from crowd.results.training import TOLERANCE
from crowd.results.verdicts import with_verdicts
from crowd.results.versions import weights_of
from mlcore.model import heat
from mlcore.model.explaining import Account, Explainer
from mlcore.model.words import read_words

ROUNDING = 0.01  # The weights are kept in half precision.
NEIGHBOURS = 12  # Some may not be shown.
MOST_TERMS = 40  # for each category


def explain(question: Question) -> Iterator[Progress]:
    """The words first, so that the page can be read while the picture is looked at."""
    campaign, game = question.campaign, categories_game(question.campaign)
    # Only updated: the row is gone if its item was withdrawn meanwhile.
    stored = Explanation.objects.filter(question=question)
    version = version_behind(question)
    stamp, model = stamp_of(question, version), weights_of(version) if version else {}
    shown = game.row(question.prior)
    if shown is None or list(model.get("keys", ())) != game.keys:
        stored.update(stamp=stamp, found=None)
        return
    explainer, lesson = Explainer(model, item=question.pk, multi=game.multiple), lesson_on(question)
    picture = None if lesson.pictures is None else lesson.pictures[0]
    if picture is not None and len(picture) != len(model.get("picture.mean", ())):
        picture = None
    account = explainer.account(lesson.texts, picture)
    if np.abs(account.proba - shown).max() > TOLERANCE + ROUNDING:
        stored.update(stamp=stamp, found=None)
        return
    found: dict[str, Any] = {
        "is_held_out": explainer.fold >= 0,
        "parts": weightiest(account),
        "neighbours": nearest(campaign, explainer, lesson, picture),
        "alike_in": "words" if picture is None else "picture",
    }
    # A film is judged by its frames together, and a map on its poster would not show that.
    if picture is None or question.item.kind == Item.Kind.VIDEO or not embeddings.is_enabled():
        stored.update(stamp=stamp, found=found | {"heat": None})
        return
    stored.update(stamp=stamp, found=found)
    yield Progress(1, 2)
    found["heat"] = None
    if len(views := views_of(question).reshape(-1, len(picture))):
        losses = account.pull(explainer.of_pictures(picture) - explainer.of_pictures(views))
        found["heat"] = heat.heat_map(losses).astype(float).round(3).tolist()
    stored.update(stamp=stamp, found=found)


def lesson_on(question: Question) -> Lesson:
    """What the model reads of this one item."""
    campaign, pks = question.campaign, [question.pk]
    pictures = picture_vectors(campaign, pks)
    texts = texts_of(campaign, pks, pictures)
    return with_verdicts(campaign, Lesson(np.array(pks), pictures, texts, [None], np.ones(1), None))


def weightiest(account: Account) -> list[list[tuple[str, str, float]]]:
    """For each category: source, term and pull. The terms that pull least are summed as one."""
    keys = list(account.parts)
    pulls = account.pull(np.reshape([*account.parts.values()], (len(keys), len(account.proba))))
    listed = []
    for column in pulls.T.astype(float):
        order = np.argsort(-np.abs(column), kind="stable")
        parts = [(*keys[row], round(column[row], 3)) for row in order[:MOST_TERMS]]
        if len(rest := column[order[MOST_TERMS:]]):
            parts.append(("rest", "", round(rest.sum(), 3)))
        listed.append(parts)
    return listed


def nearest(
    campaign: Campaign, explainer: Explainer, lesson: Lesson, picture: NDArray[Any] | None
) -> list[tuple[int, list[bool]]]:
    """Of the items that this model learned from, with the labels that it was given."""
    pks = explainer.teachers.tolist()
    if not pks:
        return []
    if picture is None:
        usage = read_words([*texts_of(campaign, pks, None).joined(), *lesson.texts.joined()]).usage
        likeness = (usage[:-1] @ usage[-1].T).toarray().ravel()
    elif (others := picture_vectors(campaign, pks)) is not None:
        likeness = np.nan_to_num(np.einsum("ij,j->i", others, picture, dtype=np.float32))
    else:
        return []
    order = np.argsort(-likeness, kind="stable")[:NEIGHBOURS]
    return [(pks[row], explainer.labels[row].tolist()) for row in order if likeness[row] > 0]


def views_of(question: Question) -> NDArray[np.float32]:
    """They outlive the model's versions, so the encoder looks at a picture once."""
    cover, stored = question.item.cover, Explanation.objects.filter(question=question)
    looked_at = f"{question.item.cover_id} {settings.ENCODER}"
    if views := stored.filter(looked_at=looked_at).values_list("views", flat=True).first():
        return np.frombuffer(views, np.float32)
    picture = embeddings.open_picture(cover) if cover else None
    if picture is None:
        return np.zeros(0, np.float32)
    vectors = embeddings.encoder().pictures(heat.hidden_views(picture))
    stored.update(looked_at=looked_at, views=vectors.tobytes())
    return vectors
