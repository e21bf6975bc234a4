"""Take one prediction apart. The model is linear, so the parts add up to it."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.model.classifier import fold_of
from mlcore.model.examples import Arrays, Floats, Texts
from mlcore.model.inputs import KEYWORD_SHARES, LONGEST_WORD, PARTS, RUNS, STYLES, opening_of
from mlcore.model.phrases import runs_in
from mlcore.model.reasons import ADDED, WORD, folded, mentions, words_in
from mlcore.model.regression import probabilities
from mlcore.model.zero_shot import KEYWORD_SCALE

# A source and a term. The picture, the style and the further features have no terms.
Parts = dict[tuple[str, str], Floats]
SEPARATOR = re.compile(r"[\n;] ?")


@dataclass(frozen=True)
class Account:
    proba: Floats
    parts: Parts  # what each adds to each category's logit
    multi: bool

    def pull(self, logits: Floats) -> Floats:
        """What a change of the logits does to each category's log-odds.

        With one choice, a category gains only what its rivals do not, the likelier counting more.
        """
        if self.multi:
            return logits
        rivals = (self.proba + 1e-9) * (1 - np.eye(len(self.proba), dtype=np.float32))
        return np.asarray(logits - logits @ (rivals / rivals.sum(axis=1, keepdims=True)).T)


class Explainer:
    """The one model of a training that predicted this item: its fold's, if it was labelled."""

    def __init__(self, model: Arrays, *, item: int, multi: bool) -> None:
        self.model, self.item, self.multi = model, item, multi
        taught = model["taught.ids"]
        self.fold = int(fold_of([item])[0]) if item in taught else -1
        learned = fold_of(taught) != self.fold
        self.teachers, self.labels = taught[learned], model["taught.labels"][learned]

    def account(self, texts: Texts, picture: NDArray[Any] | None) -> Account:
        """`texts` and `picture` are the item's alone."""
        parts: Parts = defaultdict(lambda: np.zeros_like(self.model["start"][0], np.float32))
        if picture is not None and self.has("picture"):
            parts["picture", ""] += self.of_pictures(picture)
        for name, letters in PARTS.items():
            text = texts.joined(letters)[0]
            words = [word[:LONGEST_WORD] for word in words_in(text)]
            bearers = bearers_in(name, text)
            for word, share in self.of_terms(name, words).items():
                for bearer in bearers[word]:
                    parts[name, bearer] += share / len(bearers[word])
        catalogue = texts.catalogue[0]
        spelt, runs = bearers_in("words", catalogue), runs_in(catalogue)
        for name, terms in zip(RUNS, (*runs, *runs_in(opening_of(catalogue))), strict=True):
            for term, share in self.of_terms(name, terms).items():
                words = [] if name in STYLES else [w for w in words_in(term) if w in spelt]
                for key in [("words", spelt[word][0]) for word in words] or [("style", "")]:
                    parts[key] += share / max(len(words), 1)
        if self.has(ADDED):
            added = self.model[f"{ADDED}.terms"]
            used = added[mentions(texts.joined()[0], added)].tolist()
            parts |= {(ADDED, term): share for term, share in self.of_terms(ADDED, used).items()}
        if self.has("features"):
            row = self.model["features.rows"][self.model["features.ids"] == self.item]
            parts["features", ""] += row.sum(axis=0) @ self.own("features.weights")
        logits = self.own("start") + sum(parts.values())
        return Account(probabilities(logits, multi=self.multi), dict(parts), self.multi)

    def of_pictures(self, pictures: NDArray[Any]) -> Floats:
        """What each of these pictures would add to the logits."""
        centred = pictures.astype(np.float32) - self.model["picture.mean"]
        guess = self.model["picture.mean_guess"] + centred @ self.model["picture.slope"]
        return np.asarray(self.own("picture.trust") * guess + centred @ self.own("picture.weights"))

    def of_terms(self, name: str, used: list[str]) -> dict[str, Floats]:
        """What each term adds through one input: as a keyword, and by its learned weight."""
        if not self.has(name) or not used:
            return {}
        counts, names = Counter(used), self.model[f"{name}.names"]
        known = self.model.get(f"{name}.terms", names)
        rows = np.flatnonzero(np.isin(known, list(counts)))
        terms, usage = known[rows].tolist(), np.ones(len(rows))
        if f"{name}.idf" in self.model:
            usage = (1 + np.log([counts[term] for term in terms])) * self.model[f"{name}.idf"][rows]
            usage /= np.linalg.norm(usage) or 1
        weights = self.model[f"{name}.weights"][self.fold]
        shares = np.zeros((len(rows), weights.shape[1]), np.float32)
        position = {term: index for index, term in enumerate(terms)}
        for row in np.flatnonzero(np.isin(names, terms)):
            shares[position[names[row]]] = usage[position[names[row]]] * weights[row]
        if name in KEYWORD_SHARES:
            worth = self.model[f"{name}.worth"][rows]
            scale = KEYWORD_SCALE * KEYWORD_SHARES[name] * self.own(f"{name}.trust")
            shares += scale * worth / np.maximum(worth.sum(axis=0), 1)
        return dict(zip(terms, shares, strict=True))

    def has(self, name: str) -> bool:
        return f"{name}.weights" in self.model

    def own(self, name: str) -> Floats:
        return np.asarray(self.model[name][self.fold], dtype=np.float32)


def bearers_in(source: str, text: str) -> dict[str, list[str]]:
    """What to credit each word to: the names that hold it, or else its first spelling."""
    bearers: dict[str, list[str]] = {}
    if source == "words":
        spelling = {folded(word): word for word in reversed(WORD.findall(text))}
        return {word[:LONGEST_WORD]: [spelling.get(word, word)] for word in words_in(text)}
    for name in dict.fromkeys(text.split(", ") if source == "seen" else SEPARATOR.split(text)):
        for word in set(words_in(name)):
            bearers.setdefault(word[:LONGEST_WORD], []).append(name)
    return bearers
