"""The whole fit, for one label or many: crowd, then model, then calibration."""

from dataclasses import dataclass, replace

import numpy as np

from mlcore.crowd.calibration import calibrate, scale_model
from mlcore.crowd.em import solve
from mlcore.crowd.estimators.base import Estimator
from mlcore.crowd.estimators.dawid_skene import DawidSkene
from mlcore.crowd.estimators.majority import Majority
from mlcore.crowd.estimators.nested import Nested
from mlcore.crowd.estimators.one_coin import OneCoin
from mlcore.crowd.estimators.pooled_confusion import PooledConfusion
from mlcore.crowd.estimators.pooled_two_coin import PooledTwoCoin
from mlcore.crowd.estimators.two_coin import TwoCoin
from mlcore.crowd.estimators.weighted_majority import WeightedMajority
from mlcore.crowd.fusion import Fusion, ModelScaling
from mlcore.crowd.held_out import Sample, folds, panels
from mlcore.crowd.odds import logit, to_logits, to_proba
from mlcore.crowd.prior import Prior
from mlcore.crowd.result import VERIFIED_AT, Fit
from mlcore.crowd.topics import Expertise
from mlcore.crowd.tree import Tree
from mlcore.crowd.votes import Floats, Ints, Params, Problem, Votes, sum_by
from mlcore.crowd.weighted_sum import choose_sum, clearly_better

MOST_LABELS_FOR_A_MATRIX = 24
THESIS_WEIGHT = 0.7
"""The model's part in the weighted sum while there are no known answers to choose it on."""


def choose_estimator(
    problem: Problem, method: str, profile: Floats | None, tree: Tree | None = None
) -> Estimator:
    single = problem.kind == "single"
    if method == "majority":
        return Majority(problem)
    if method == "weighted":
        return WeightedMajority(problem, profile)
    if method == "dawid-skene":
        return DawidSkene(problem) if single else TwoCoin(problem)
    if tree is not None:
        return Nested(problem, tree)
    if single and problem.n_labels > MOST_LABELS_FOR_A_MATRIX:
        return OneCoin(problem)
    return PooledConfusion(problem) if single else PooledTwoCoin(problem)


@dataclass(frozen=True)
class Trained:
    """Reliabilities learned from people alone, and again with the model's help."""

    alone: Estimator
    joint: Estimator
    scaling: ModelScaling

    def model_alone(self, model: Floats) -> Floats:
        kind = self.joint.problem.kind
        return to_proba(self.scaling.logits(model, kind), kind)


def fit_labels(
    estimator: Estimator, model: Floats | None, credit: Floats, topics: Ints | None, fusion: str
) -> Fit:
    """`credit` is how much each known item counts towards calibration."""
    problem = estimator.problem
    alone, belief = solve(estimator, problem.known)
    trained = Trained(alone, alone, ModelScaling())
    if model is not None:
        for _ in range(2):
            trained = _consult_model(trained, model, problem.known)
    votes, expertise = problem.votes, None
    if topics is not None:
        expertise = Expertise.learn(trained.alone, topics)
        votes = expertise.weigh(votes, topics[votes.item])

    known = np.flatnonzero(~np.isnan(problem.known).all(axis=1))
    checks = known[problem.answers[known] > 0]
    blind = [(fold, _train_without(fold, trained, belief, model)) for fold in folds(known)]
    sample = _sample(problem, votes, checks, blind, model, credit)
    rule = _choose_fusion(trained, sample, fusion)
    proba, crowd, model_alone = _predict(trained, rule, votes, problem.answers, model)
    for fold, without in blind:
        # Three numbers are calibrated; that they have seen this fold is no leak worth a refit.
        fair = replace(rule, scaling=without.scaling)
        if sample and rule.model_weight is not None:
            fair = choose_sum(fair, _prior(without), sample[~np.isin(sample.item, fold)])
        proba[fold], crowd[fold], model_alone[fold] = _predict(
            without,
            fair,
            votes.about(fold),
            problem.answers[fold],
            None if model is None else model[fold],
        )

    def worker(index: int) -> Params:
        form = f"{type(estimator).__name__}/{problem.n_labels}"
        params = {"form": form, **trained.joint.worker(index)}
        if expertise and index >= 0:
            params["topics"] = expertise.of(index)
        return params

    shared = {
        "kind": problem.kind,
        "n_labels": problem.n_labels,
        "verified": bool(credit[checks].sum() >= VERIFIED_AT),
        "step": _step(trained.joint, rule),
        "newcomer": worker(-1),
        "prior": _prior(trained).to_params(),
        "fusion": rule.to_params(),
        **trained.joint.shared,
    }
    skill = trained.alone.skill
    topic_skill = expertise.skill(skill) if expertise else None
    return Fit(proba, crowd, model_alone, shared, worker, skill, topic_skill)


def _train_without(hidden: Ints, trained: Trained, belief: Floats, model: Floats | None) -> Trained:
    """Carry on from `trained` and its `belief`, with the truth of the `hidden` items forgotten."""
    known = trained.alone.problem.known.copy("K")
    start = belief.copy("K")
    known[hidden] = start[hidden] = np.nan
    alone, _ = solve(trained.alone, known, start=start, rounds=3)
    trained = Trained(alone, alone, trained.scaling)
    return trained if model is None else _consult_model(trained, model, known)


def _consult_model(trained: Trained, model: Floats, known: Floats) -> Trained:
    """Calibrate the model on the crowd, then let it check answers that nobody else has."""
    estimator = trained.joint
    problem = estimator.problem
    evidence = estimator.evidence(problem.votes, problem.n_items)
    scaling = scale_model(
        model,
        Fusion().discounted(estimator.label_prior, evidence, problem.answers),
        known,
        problem.kind,
    )
    logits = to_logits(to_proba(scaling.logits(model, problem.kind), problem.kind), problem.kind)
    opinion = np.nan_to_num(logits - estimator.label_prior.logits)
    joint, _ = solve(estimator, known, opinion=opinion, rounds=4)
    return Trained(trained.alone, joint, scaling)


def _sample(
    problem: Problem,
    votes: Votes,
    checks: Ints,
    blind: list[tuple[Ints, Trained]],
    model: Floats | None,
    credit: Floats,
) -> Sample | None:
    if not len(checks):
        return None
    item, answers, weight = panels(problem, votes, checks)
    evidence = np.zeros((len(item), problem.n_labels))
    for fold, without in blind:
        mine = np.isin(item, fold)
        evidence[mine] = without.joint.evidence(answers, len(item))[mine]
    n_answers = sum_by(answers.item, answers.weight, len(item))
    opinion = None if model is None else model[item]
    return Sample(item, evidence, n_answers, opinion, problem.known[item], weight * credit[item])


def _choose_fusion(trained: Trained, sample: Sample | None, fusion: str) -> Fusion:
    start = Fusion(scaling=trained.scaling)
    if sample is None:
        return replace(start, model_weight=THESIS_WEIGHT) if fusion == "sum" else start
    bayes = calibrate(start, _prior(trained), sample)
    if fusion == "bayes" or sample.model is None:
        return bayes
    summed = choose_sum(bayes, _prior(trained), sample)
    wins = fusion == "sum" or clearly_better(summed, bayes, _prior(trained), sample)
    return summed if wins else bayes


def _predict(
    trained: Trained, rule: Fusion, votes: Votes, n_answers: Floats, model: Floats | None
) -> tuple[Floats, Floats, Floats]:
    """Joint, crowd alone, and model alone."""

    def merged(estimator: Estimator, rule: Fusion, model: Floats | None) -> Floats:
        evidence = estimator.evidence(votes, len(n_answers))
        return rule(estimator.label_prior, evidence, n_answers, model)

    crowd = merged(trained.alone, rule, None)
    if model is None:
        return crowd.copy("K"), crowd, np.full_like(crowd, np.nan)
    return merged(trained.joint, rule, model), crowd, trained.model_alone(model)


def _prior(trained: Trained) -> Prior:
    return trained.joint.label_prior


def _step(estimator: Estimator, rule: Fusion) -> float:
    """The log-odds that a newcomer's answer adds to the decision it makes, on average."""
    problem, frequency = estimator.problem, estimator.label_prior.frequency
    size = problem.n_labels
    values = np.arange(size) if problem.kind == "single" else np.outer([1, 0], np.ones(size, int))
    said = Votes(np.arange(len(values)), np.full(len(values), problem.n_workers), values)
    evidence = rule.sharpness * estimator.evidence(said, len(values))
    if problem.kind == "single":
        gain = logit(np.diag(estimator.label_prior.posterior(evidence))) - logit(frequency)
        return max(float(frequency @ gain), 0.1)
    return max(float(np.mean(frequency * evidence[0] - (1 - frequency) * evidence[1])), 0.1)
