"""Merges a crowd's answers with a model's predictions, and says when to stop asking.

In the background, `fit` learns from all `Votes` who is reliable and how far the model can be
trusted. It leaves two small pieces of JSON: `Fit.shared`, and `Fit.worker(w)` for each worker.

In a request, these need NumPy alone and take microseconds::

    merger = Merger(fitted.shared)                # or Merger.start("single", 5) before any fit
    proba = merger.belief([(2, fitted.worker(7), 1.0), (2, None, 1.0)], model=None)
    state, wanted = StoppingRule(accuracy=0.9).verdict(merger, proba, n_answers=2)
    priority = worth(merger, proba, n_answers=2)  # and `rank` orders a short list for one person

`scores`, `agreement` and `recommend` make reports, `tastes` learns what people like to be asked,
and `replay` runs all of the above over recorded answers.
"""

from mlcore.crowd.coefficients import Coefficients
from mlcore.crowd.fitting import FUSIONS, KINDS, METHODS, fit
from mlcore.crowd.merger import Merger
from mlcore.crowd.probe import Recommendation, recommend
from mlcore.crowd.replaying import Refit, Replay, replay
from mlcore.crowd.report import Agreement, agreement
from mlcore.crowd.result import Fit
from mlcore.crowd.routing import Terms, rank, worth
from mlcore.crowd.scoring import Estimate, Scores, scores
from mlcore.crowd.stopping import StoppingRule
from mlcore.crowd.taste import tastes
from mlcore.crowd.votes import Kind, Votes

__all__ = [
    "FUSIONS",
    "KINDS",
    "METHODS",
    "Agreement",
    "Coefficients",
    "Estimate",
    "Fit",
    "Kind",
    "Merger",
    "Recommendation",
    "Refit",
    "Replay",
    "Scores",
    "StoppingRule",
    "Terms",
    "Votes",
    "agreement",
    "fit",
    "rank",
    "recommend",
    "replay",
    "scores",
    "tastes",
    "worth",
]
