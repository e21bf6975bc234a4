"""Fit time beside crowd-kit's, growth to ten million simulated answers, and request-time calls."""

import multiprocessing
import re
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.crowd.datasets import load
from benchmarks.crowd.split import HELD_OUT, TUNING
from benchmarks.crowd.tables import show
from mlcore.crowd import Merger, StoppingRule, Votes, fit, rank, worth

SIZES = (100_000, 1_000_000, 10_000_000)
LABELS = 5


def run(folder: Path) -> None:
    _beside_crowd_kit(folder)
    # A fresh process for each size, so that its peak memory is its own.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        columns = ["answers", "seconds", "µs per answer", "peak MB"]
        show("Simulated answers, five an item", columns, pool.imap(_simulated, SIZES))
    _in_a_request(folder)


def _best(work: Callable[[], object], number: int = 1) -> float:
    return min(timeit.repeat(work, number=number, repeat=3, timer=time.process_time)) / number


def _beside_crowd_kit(folder: Path) -> None:
    from benchmarks.crowd import peers

    times = {}
    for name in TUNING + HELD_OUT:
        data = load(folder, name)
        times[name] = _best(partial(peers.dawid_skene, peers.frame(data.votes))), _best(data.fit)
    times["**total**"] = tuple(np.sum(list(times.values()), axis=0))
    rows = ([name, 1e3 * peer, 1e3 * ours, peer / ours] for name, (peer, ours) in times.items())
    show("Fit, CPU ms, best of 3", ["set", "crowd-kit Dawid-Skene", "bayes", "times faster"], rows)


def _simulated(n_answers: int) -> list[object]:
    rng = np.random.default_rng(0)
    n_items, n_workers = n_answers // 5, n_answers // 500
    item = rng.permutation(n_answers) // 5
    worker = rng.integers(n_workers, size=n_answers)
    value = rng.integers(LABELS, size=n_items)[item]
    guessed = rng.random(n_answers) > rng.uniform(0.3, 0.95, n_workers)[worker]
    value[guessed] = rng.integers(LABELS, size=guessed.sum())
    votes = Votes(item, worker, value)
    fit(Votes([0], [0], [0]), kind="single", n_items=1, n_workers=1, n_labels=2)  # loads SciPy
    started = time.process_time()
    fit(votes, kind="single", n_items=n_items, n_workers=n_workers, n_labels=LABELS)
    seconds = time.process_time() - started
    # Not getrusage, whose peak is inherited from the parent process.
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return [f"{n_answers:,}", seconds, 1e6 * seconds / n_answers, int(peak) // 1024]


def _in_a_request(folder: Path) -> None:
    rows = []
    for data in load(folder, "labelme"), load(folder, "tweet_events", "multi"):
        opinion = np.full(data.truth.shape[1], 1 / data.truth.shape[1]).tolist()
        fitted, votes = data.fit(model=data.model), data.votes
        merger = Merger(fitted.shared)
        answers = [(votes.value[i].tolist(), fitted.worker(votes.worker[i]), 1.0) for i in range(3)]
        proba, eight = merger.belief(answers), np.linspace(0, 1, 8)
        calls = (
            partial(Merger, fitted.shared),
            partial(merger.belief, answers, opinion),
            partial(StoppingRule().verdict, merger, proba, 3),
            partial(worth, merger, proba, 3),
            partial(rank, eight, skill=eight, taste=eight, repeat=eight),
        )
        rows.append([data.kind, *(1e6 * _best(call, 1000) for call in calls)])
    show("In a request, µs", ["kind", "Merger", "belief", "verdict", "worth", "rank"], rows)
