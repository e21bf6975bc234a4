"""The whole fit, for one label or many: crowd, then model, then calibration."""

from dataclasses import replace

import numpy as np

from mlcore.crowd.calibration import Sample, calibrate, scale_model
from mlcore.crowd.em import EM
from mlcore.crowd.estimators.base import Estimator
from mlcore.crowd.estimators.dawid_skene import DawidSkene
from mlcore.crowd.estimators.majority import Majority
from mlcore.crowd.estimators.one_coin import OneCoin
from mlcore.crowd.estimators.pooled_confusion import PooledConfusion
from mlcore.crowd.estimators.pooled_two_coin import PooledTwoCoin
from mlcore.crowd.estimators.two_coin import TwoCoin
from mlcore.crowd.estimators.weighted_majority import WeightedMajority
from mlcore.crowd.fusion import Fusion
from mlcore.crowd.odds import to_proba
from mlcore.crowd.result import VERIFIED_AT, Fit
from mlcore.crowd.topics import Expertise
from mlcore.crowd.votes import Floats, Ints, Params, Problem
from mlcore.crowd.weighted_sum import choose_sum

MOST_LABELS_FOR_A_MATRIX = 24


def choose_estimator(problem: Problem, method: str, profile: Floats | None) -> Estimator:
    single = problem.kind == "single"
    if method == "majority":
        return Majority(problem)
    if method == "weighted":
        return WeightedMajority(problem, profile)
    if method == "dawid-skene":
        return DawidSkene(problem) if single else TwoCoin(problem)
    if single and problem.n_labels > MOST_LABELS_FOR_A_MATRIX:
        return OneCoin(problem)
    return PooledConfusion(problem) if single else PooledTwoCoin(problem)


def fit_labels(
    estimator: Estimator, model: Floats | None, credit: Floats, topics: Ints | None, fusion: str
) -> Fit:
    problem = estimator.problem
    kind, n = problem.kind, problem.answers
    alone = EM.from_majority(estimator).run()
    joint, rule = alone, Fusion()
    if model is not None:
        joint = alone.fork()
        for _ in range(2):
            heard = rule.discounted(joint.estimator.evidence(problem.votes, problem.n_items), n)
            rule = replace(rule, scaling=scale_model(model, heard, problem.known, kind))
            joint.opinion = rule.scaling.logits(model, kind)
            joint.run(min(5, estimator.rounds))
    votes, expertise = problem.votes, None
    if topics is not None:
        expertise = Expertise.learn(problem, alone.belief, np.clip(n - 1, 0, 1), topics)
        votes = expertise.weigh(votes, topics[votes.item])
    evidence = joint.estimator.evidence(votes, problem.n_items)
    own = alone.estimator.evidence(votes, problem.n_items)
    rows = np.flatnonzero(~np.isnan(problem.known).all(axis=1) & (n > 0))
    for fold in filter(len, (rows[start::5] for start in range(5))):
        hidden = np.zeros(problem.n_items, dtype=bool)
        hidden[fold] = True
        evidence[fold] = joint.without(hidden).estimator.evidence(votes, problem.n_items)[fold]
        own[fold] = alone.without(hidden).estimator.evidence(votes, problem.n_items)[fold]
    sample = Sample(
        evidence[rows],
        n[rows],
        None if model is None else model[rows],
        problem.known[rows],
        credit[rows],
    )
    rule = calibrate(rule, joint.prior, sample)
    if fusion == "sum" and model is not None:
        rule = choose_sum(rule, joint.prior, sample)

    def worker(index: int) -> Params:
        params = {"n_labels": problem.n_labels, **joint.estimator.worker(index)}
        if expertise and index >= 0:
            params["topics"] = expertise.of(index)
        return params

    shared = {
        "kind": kind,
        "n_labels": problem.n_labels,
        "verified": bool(credit[rows].sum() >= VERIFIED_AT),
        "step": 1.7,
        "newcomer": worker(-1),
        "prior": joint.prior.to_params(),
        "fusion": rule.to_params(),
    }
    return Fit(
        rule(joint.prior, evidence, n, model),
        rule(alone.prior, own, n, None),
        np.full_like(own, np.nan)
        if model is None
        else to_proba(rule.scaling.logits(model, kind), kind),
        shared,
        worker,
        estimator.skill,
        expertise.skill(estimator.skill) if expertise else None,
    )
