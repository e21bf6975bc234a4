"""The benchmark's parts. Each gives figures for JSON."""

from collections import Counter
from statistics import mean, median

from benchmarks.trust.people import ALL_ALIKE, BAD, BAD_SHARE, FREQUENCIES, HONEST
from benchmarks.trust.simulation import Simulation
from crowd.campaigns.models import Offer
from crowd.campaigns.progress import progress_of

HONEST_PEOPLE = round(len(BAD) * (1 - BAD_SHARE) / BAD_SHARE)
LIMIT, LONG_PLAY = 60, 500


def describe(actors):
    """By kind of person. Someone who left within their first quiz says nothing yet."""
    figures = {}
    for kind in (*HONEST, *BAD):
        group = [a for a in actors if a.kind == kind and a.passed_first is not None]
        if not group:
            continue
        figures[kind] = {
            "people": len(group),
            "passed_first_quiz": sum(a.passed_first for a in group),
            "paused": sum(a.was_paused for a in group),
            "median_answers": median(a.answers for a in group),
            "points_per_answer": round(mean(a.points / a.answers for a in group), 1),
            "points_per_answer_range": [
                round(pick(a.points / a.answers for a in group), 1) for pick in (min, max)
            ],
        }
        if kind in BAD:
            # A guest made in the last moments has had no time to be stopped, or not to be.
            decided = [a for a in group if a.is_stopped or a.bad_answers > LIMIT]
            figures[kind] |= {
                "cut_short": len(group) - len(decided),
                "stopped_within_60": sum(a.bad_answers <= LIMIT for a in decided),
                "median_bad_answers": median(a.bad_answers for a in group),
                "most_bad_answers": max(a.bad_answers for a in group),
            }
    return figures


def accuracy(seeds, items=1500):
    """One campaign with 30 % bad actors, and the same without them, both played to the end."""
    honest, runs, actors = ["honest"] * HONEST_PEOPLE, [], []
    for seed in seeds:
        run = {"seed": seed}
        for name, kinds in (("without", honest), ("with", [*honest, *BAD])):
            played = Simulation(f"{name}-{seed}", kinds, items=items, seed=seed).play()
            labels, exact = played.accuracy()
            run[name] = {"labels_right": round(100 * labels, 2), "exact": round(100 * exact, 2)}
            actors += played.actors
        runs.append(run)
    means = {
        name: {key: round(mean(run[name][key] for run in runs), 2) for key in runs[0][name]}
        for name in ("without", "with")
    }
    return {"mean": means, "runs": runs, "people": describe(actors)}


def stopping(seeds):
    """Many short campaigns: each goes on until all six have been stopped once, or 120 answers."""
    actors = []
    for seed in seeds:
        kinds = [*BAD, "careful", *["honest"] * (HONEST_PEOPLE - 1)]
        played = Simulation(f"stopping-{seed}", kinds, items=1000, seed=seed)
        first = list(played.actors)
        played.play(most=2 * LIMIT, until=lambda: all(a.is_stopped for a in first[: len(BAD)]))  # noqa: B023
        actors += first
    return describe(actors)


def fairness(seeds):
    """Honest people whose mistakes are of other kinds, and a collection that is all alike."""
    settings = {
        "clustered": (["clustered"] * 12, FREQUENCIES),
        "omitting": (["omitting"] * 12, FREQUENCIES),
        "all alike": ([*["careful"] * 4, *["honest"] * 4, *["clustered"] * 4], ALL_ALIKE),
    }
    figures = {}
    for number, (name, (kinds, frequencies)) in enumerate(settings.items()):
        actors = []
        for seed in seeds:
            slug = f"fairness-{number}-{seed}"
            played = Simulation(slug, kinds, items=3000, seed=seed, frequencies=frequencies)
            actors += played.play(most=LONG_PLAY).actors
        figures[name] = describe(actors)
    return figures


def regulars(seeds, items=20_000):
    """Twelve honest people finish a large campaign."""
    played = Simulation("regulars", ["honest"] * 12, items=items, seed=seeds[0])
    played.play(review_every=100)  # Nobody is to be caught here, and the run is long.
    offers = Offer.objects.filter(participation__campaign=played.campaign)
    return {
        "questions": vars(progress_of(played.campaign)),
        "left_without_a_question": sum(actor.starved for actor in played.actors),
        "offers": Counter(offers.values_list("purpose", flat=True)),
        "labels_right": round(100 * played.accuracy()[0], 2),
        "people": describe(played.actors),
    }
