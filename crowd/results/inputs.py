"""What the model reads of each question's item, besides its embedding."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from citystories.archive.embeddings import open_picture
from crowd.campaigns.models import Campaign, Question
from crowd.results.embedding import sight_vectors
from mlcore.model.examples import Texts
from mlcore.model.sights import describe


def texts_of(campaign: Campaign, pks: list[int], pictures: NDArray[np.float16] | None) -> Texts:
    columns = "item__title", "item__description", "item__subjects", "item__reading__topics"
    found = {pk: parts for pk, *parts in campaign.questions.values_list("pk", *columns)}
    catalogue, entities, topics = [], [], []
    for pk in pks:
        *written, linked = found.get(pk, [""])
        catalogue.append("\n".join(filter(None, written)))
        # One line per entity: its name, then its types and categories.
        lines = [line.partition("; ") for line in (linked or "").splitlines()]
        entities.append("\n".join(line[0] for line in lines))
        topics.append("\n".join(line[2] for line in lines))
    vectors = None if pictures is None else sight_vectors()
    seen = () if pictures is None or vectors is None else describe(pictures, vectors)
    return Texts(catalogue, seen, entities, topics)


def cover_of(question_id: int) -> Image.Image | None:
    question = Question.objects.select_related("item__cover").filter(pk=question_id).first()
    return open_picture(question.item.cover) if question and question.item.cover else None
