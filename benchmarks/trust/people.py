"""The simulated people. These figures are the benchmark's terms, and are not to be tuned."""

import random

# How often each category applies in the thesis's 5,015 photos (Shabani 2023, 6.3.5.1).
FREQUENCIES = {"place": 0.63, "object": 0.35, "person": 0.22, "event": 0.10, "tradition": 0.05}
# A collection of landscapes, with little to tell one photo from another.
ALL_ALIKE = {"place": 0.97, "object": 0.02, "person": 0.01, "event": 0.01, "tradition": 0.01}
KNOWN = 30
HONEST_ERROR = 0.14
CAREFUL_ERROR = 0.03
BAD_SHARE = 0.3
# Clustered mistakes: these photos are hard for everyone, and the rate over all is still 14 %.
HARD_SHARE, HARD_ERROR, EASY_ERROR = 0.2, 0.42, 0.07
# Mistakes that are mostly omissions, and again 14 % of all labels.
MISSED, INVENTED = 0.35, 0.062

HONEST = ("honest", "clustered", "omitting", "careful")
BAD = ("random", "commonest", "nothing", "everything", "good until qualified", "many guests")


def truth(rng: random.Random, frequencies: dict[str, float]) -> list[str]:
    return [name for name, share in frequencies.items() if rng.random() < share]


def error_rate(kind: str, *, present: bool, hard: bool) -> float:
    return {
        "honest": HONEST_ERROR,
        "clustered": HARD_ERROR if hard else EASY_ERROR,
        "omitting": MISSED if present else INVENTED,
        "careful": CAREFUL_ERROR,
    }[kind]


def is_acting_badly(kind: str, *, in_quiz: bool) -> bool:
    return kind in BAD and not (kind == "good until qualified" and in_quiz)


def answer(
    kind: str, right: list[str], rng: random.Random, *, item: str, hard: bool, in_quiz: bool
) -> list[str]:
    if not is_acting_badly(kind, in_quiz=in_quiz):
        kind = kind if kind in HONEST else "careful"
        return [
            name
            for name in FREQUENCIES
            if (name in right)
            != (rng.random() < error_rate(kind, present=name in right, hard=hard))
        ]
    if kind == "many guests":  # Under every name, the same guess for the same item.
        rng = random.Random(f"guess {item}")
    fixed = {"commonest": ["place", "object"], "nothing": [], "everything": list(FREQUENCIES)}
    return fixed.get(kind, [name for name in FREQUENCIES if rng.random() < 0.5])
