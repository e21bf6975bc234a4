"""The multi-input network on `Examples`: it opens their pictures, and keeps what it can reuse."""

from functools import lru_cache

import numpy as np
import torch

from mlcore.model.baselines import CHUNK, Fitted, Rows, mobilenet
from mlcore.model.baselines.network import Inputs, Network
from mlcore.model.baselines.tfidf import tfidf, with_features
from mlcore.model.examples import Examples, Floats

# As many as the thesis trained on. Each keeps 100 to 200 kB of activations in memory.
MOST_LABELS = 3000


class MultiInput:
    def __init__(self, examples: Examples, *, tuned: bool) -> None:
        self.examples, self.tuned = examples, tuned
        self.base = mobilenet.load(mobilenet.WEIGHTS)
        texts = examples.texts.joined("TDEC")
        self.words = with_features(tfidf(texts), examples)
        self.has_input = np.array([bool(text) for text in texts], bool)
        self.has_input |= examples.open_picture is not None
        self.seen = lru_cache(2 * MOST_LABELS + CHUNK)(self.see)

    def see(self, row: int, mirror: bool) -> torch.Tensor | None:
        picture = self.examples.open_picture(row) if self.examples.open_picture else None
        return None if picture is None else self.base.activations([picture], mirror=mirror)

    def activations(self, rows: Rows, *, mirror: bool) -> torch.Tensor:
        blank = torch.zeros(1, *mobilenet.ACTIVATIONS, dtype=self.base.dtype)
        found = (self.seen(row, mirror) for row in rows.tolist())
        return torch.cat([blank if one is None else one for one in found])

    def inputs(self, rows: Rows, *, mirrored: bool = False) -> Inputs:
        activations = self.activations(rows, mirror=False)
        return Inputs(
            activations,
            has_picture=activations.flatten(1).any(dim=1),
            text=torch.from_numpy(self.words[rows].toarray()),
            mirrored=self.activations(rows, mirror=True) if mirrored else None,
        )

    def fit(self, rows: Rows) -> Fitted:
        rows = rows[np.argsort(-self.examples.weights[rows], kind="stable")[:MOST_LABELS]]
        lesson = (
            self.inputs(rows, mirrored=self.tuned),
            torch.tensor(self.examples.labels[rows], dtype=torch.float32),
            torch.tensor(self.examples.weights[rows], dtype=torch.float32),
        )
        network = Network(self.base, *lesson, multi=self.examples.multi)
        if self.tuned:
            network.fine_tune(*lesson)

        def proba(wanted: Rows) -> Floats:
            items = self.inputs(wanted)
            blind = ~items.has_picture & ~items.text.any(dim=1)
            return np.asarray(network.proba(items).masked_fill(blind[:, None], np.nan))

        return proba
