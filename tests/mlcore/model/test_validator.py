import numpy as np

from mlcore.model.validator import chance_wrong


def test_a_label_is_doubted_only_when_the_model_is_sure_of_another():
    proba = [[0.98, 0.01, 0.01], [0.4, 0.3, 0.3], [0.01, 0.98, 0.01]]
    doubted, unsure, agreed = chance_wrong(proba, [[0, 1, 0]] * 3, multi=False)
    assert doubted > 0.5 > unsure > agreed


def test_a_category_that_nobody_judged_raises_no_doubt():
    proba, labels = [[0.99, 0.999, 0.01]] * 30, [[1, 1, 0]] * 28 + [[1, 0, 0], [1, np.nan, 0]]
    *_others, denied, unjudged = chance_wrong(proba, labels, multi=True)
    assert denied > 0.5 > unjudged


def test_an_unusual_number_of_categories_adds_to_the_doubt():
    def doubt_of_two_among(usual):
        return chance_wrong(np.full((51, 4), 0.4), [[1, 1, 0, 0], *[usual] * 50], multi=True)[0]

    assert doubt_of_two_among([1, 0, 0, 0]) > 3 * doubt_of_two_among([0, 1, 1, 0])
