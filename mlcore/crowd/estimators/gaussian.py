"""Numbers: a bias and a precision per worker."""

import numpy as np

from mlcore.crowd.scale import moments
from mlcore.crowd.votes import Floats, Params, Problem, Votes, sum_by

ROUNDS = 25
BIAS_STRENGTH = 30.0
NOISE_STRENGTH = 30.0


class Gaussian:
    """Worker w answers x + b[w] + noise of variance v[w] (Raykar and others, 2010, section 8).

    The estimate of x is the mean of the answers, less their biases, weighted by 1 / v. Biases are
    pulled towards the crowd's and variances towards the crowd's, which keeps any one worker from
    being taken for the truth. With `equal`, every worker is the average one: the plain mean.
    """

    def __init__(self, problem: Problem, *, equal: bool = False) -> None:
        votes, size = problem.votes, problem.n_workers + 1
        self.bias = np.zeros(size)
        spread = float(np.var(votes.value)) if len(votes) else 0.0
        self.spread = spread or 1.0
        self.variance = np.full(size, self.spread)
        # An answer that nothing can be compared with says nothing about its author.
        weight = votes.weight * (problem.answers > 1)[votes.item]
        trials = sum_by(votes.worker, weight, size)
        for _ in range(ROUNDS):
            precision, weighted, _, _ = self.evidence(votes, problem.n_items).T
            doubt = 1 / np.where(precision > 0, precision, 1.0)
            error = votes.value - (weighted * doubt)[votes.item]
            if not equal:
                self.bias = sum_by(votes.worker, weight * error, size) / (trials + BIAS_STRENGTH)
            squares = (error - self.bias[votes.worker]) ** 2 + doubt[votes.item]
            squares = sum_by(votes.worker, weight * squares, size)
            crowd = (squares.sum() + 0.01 * self.spread) / (trials.sum() + 0.01)
            own = (squares + NOISE_STRENGTH * crowd) / (trials + NOISE_STRENGTH)
            self.variance = np.full(size, crowd) if equal else own
        self.skill: Floats = (self.variance[-1] / (self.variance[-1] + self.variance))[:-1]

    def evidence(self, votes: Votes, n_items: int) -> Floats:
        each = moments(votes.value, self.bias[votes.worker], self.variance[votes.worker])
        return sum_by(votes.item, each * votes.weight[:, None], n_items)

    def worker(self, index: int) -> Params:
        return {"bias": float(self.bias[index]), "variance": float(self.variance[index])}
