"""What volunteers like to be asked, learned from what they finish and skip."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore.crowd.votes import Floats, sum_by

RANK = 3
RIDGE = 1.0
ROUNDS = 12
OWN_STRENGTH = 6.0


def tastes(
    worker: ArrayLike, topic: ArrayLike, finished: ArrayLike, n_workers: int, n_topics: int
) -> Floats:
    """The probability that each worker finishes a question on each topic; topic -1 is left out.

    Equation 1 of Basu Roy's "Active learning with human factors": the matrix R of completion
    rates, less each topic's mean, is factorised by alternating least squares,

        minimise  sum n[w, t] (R[w, t] - U[w] . V[t])^2 + ridge (|U|^2 + |V|^2),

    which lends a worker the tastes of similar ones. Their own record then refines the result.
    """
    topics = np.asarray(topic, dtype=np.intp)
    kept = topics >= 0
    cell = (np.asarray(worker, dtype=np.intp) * n_topics + topics)[kept]
    size, shape = n_workers * n_topics, (n_workers, n_topics)
    offered = sum_by(cell, np.ones(len(cell)), size).reshape(shape)
    done = sum_by(cell, np.asarray(finished, dtype=np.float64)[kept], size).reshape(shape)
    overall = (done.sum() + 1) / (offered.sum() + 2)
    usual = (done.sum(axis=0) + OWN_STRENGTH * overall) / (offered.sum(axis=0) + OWN_STRENGTH)
    surplus = done - offered * usual
    of_topic = np.random.default_rng(0).normal(size=(n_topics, RANK))
    for _ in range(ROUNDS):
        of_worker = _least_squares(offered, surplus, of_topic)
        of_topic = _least_squares(offered.T, surplus.T, of_worker)
    expected = np.clip(usual + of_worker @ of_topic.T, 0, 1)
    taste: Floats = (done + OWN_STRENGTH * expected) / (offered + OWN_STRENGTH)
    return taste


def _least_squares(count: Floats, surplus: Floats, fixed: Floats) -> Floats:
    gram = np.einsum("ij,jr,js->irs", count, fixed, fixed, optimize=True) + RIDGE * np.eye(RANK)
    return np.linalg.solve(gram, (surplus @ fixed)[..., None])[..., 0].astype(np.float64)
