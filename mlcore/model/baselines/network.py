"""The thesis's multi-input network: MobileNet beside the text, under one layer of sigmoids.

The thesis trains that layer for 10 epochs, which on its 3,000 photos is enough. On a few hundred
it is not, so here the layer is fitted to convergence, with a penalty chosen by cross-validation.
The text comes in as tf-idf, since the thesis's GloVe vectors know only English.
"""

from dataclasses import dataclass
from itertools import product

import torch
from torch import Tensor, nn

from mlcore.model.baselines.mobilenet import MobileNet, pooled

EPOCHS = 20
LEARNING_RATE = 1e-5
BATCH = 16
# Standard deviations of the prior on a weight, for inputs of unit length.
PICTURE_SPREADS = (1.0, 2.0, 4.0, 8.0)
TEXT_SPREADS = (2.0, 4.0, 8.0)
INNER_FOLDS = 3


@dataclass(frozen=True)
class Inputs:
    activations: Tensor  # from MobileNet.activations, of zeros where there is no picture
    has_picture: Tensor
    text: Tensor  # tf-idf
    mirrored: Tensor | None = None  # needed only for fine-tuning

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, rows: Tensor | slice) -> "Inputs":
        mirrored = None if self.mirrored is None else self.mirrored[rows]
        return Inputs(self.activations[rows], self.has_picture[rows], self.text[rows], mirrored)


class Network(nn.Module):
    """Trained with MobileNet frozen once it is made; `fine_tune` goes on from there."""

    def __init__(
        self, base: MobileNet, items: Inputs, labels: Tensor, weights: Tensor, *, multi: bool
    ) -> None:
        super().__init__()
        self.upper, self.multi = base.tunable(), multi
        looks = self.looks(items)
        seen = looks[items.has_picture] if items.has_picture.any() else looks
        self.centre = seen.mean(dim=0)
        self.length = (seen - self.centre).square().sum(dim=1).mean().sqrt().clamp(min=1e-3)
        pictures = self.centred(looks, items)
        self.spreads = best_spreads(pictures, items.text, labels, weights, multi=multi)
        inputs = joined(pictures, items.text, self.spreads)
        self.weight, self.bias = map(nn.Parameter, fit_layer(inputs, labels, weights, multi=multi))

    @torch.no_grad()
    def looks(self, items: Inputs) -> Tensor:
        return torch.cat([pooled(self.upper, part) for part in items.activations.split(BATCH)])

    def centred(self, looks: Tensor, items: Inputs) -> Tensor:
        return (looks - self.centre) / self.length * items.has_picture[:, None]

    def logits(self, looks: Tensor, items: Inputs) -> Tensor:
        inputs = joined(self.centred(looks, items), items.text, self.spreads)
        return inputs @ self.weight + self.bias

    @torch.no_grad()
    def proba(self, items: Inputs) -> Tensor:
        logits = self.logits(self.looks(items), items)
        return logits.sigmoid() if self.multi else logits.softmax(dim=1)

    def fine_tune(self, items: Inputs, labels: Tensor, weights: Tensor) -> None:
        """Train the upper 100 layers too, on pictures mirrored at random."""
        random = torch.Generator().manual_seed(0)
        optimiser = torch.optim.Adam(self.parameters(), LEARNING_RATE, fused=True)
        for _epoch in range(EPOCHS):
            for rows in torch.randperm(len(items), generator=random).split(BATCH):
                batch = items[rows]
                flip = torch.rand(len(rows), 1, 1, 1, generator=random) < 0.5
                looks = pooled(self.upper, torch.where(flip, batch.mirrored, batch.activations))
                logits = self.logits(looks, batch)
                optimiser.zero_grad()
                (loss(logits, labels[rows], weights[rows], multi=self.multi) / BATCH).backward()
                optimiser.step()


def joined(pictures: Tensor, text: Tensor, spreads: tuple[float, float]) -> Tensor:
    return torch.cat([pictures * spreads[0], text * spreads[1]], dim=1)


def loss(logits: Tensor, labels: Tensor, weights: Tensor, *, multi: bool) -> Tensor:
    """Summed cross-entropy. A NaN cell of `labels` takes no part."""
    known, targets = ~labels.isnan(), labels.nan_to_num()
    if multi:
        cells = nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    else:
        cells = -targets * logits.masked_fill(~known, -1e4).log_softmax(dim=1)
    return (cells * known).sum(dim=1) @ weights


def fit_layer(
    inputs: Tensor, labels: Tensor, weights: Tensor, *, multi: bool
) -> tuple[Tensor, Tensor]:
    weight = torch.zeros(inputs.shape[1], labels.shape[1], requires_grad=True)
    bias = torch.zeros(labels.shape[1], requires_grad=True)
    solver = torch.optim.LBFGS(
        [weight, bias], max_iter=60, history_size=6, line_search_fn="strong_wolfe"
    )

    def objective() -> Tensor:
        solver.zero_grad()
        total = loss(inputs @ weight + bias, labels, weights, multi=multi)
        total = total + weight.square().sum() / 2 + bias.square().sum() / 50
        total.backward()
        return total

    solver.step(objective)
    return weight.detach(), bias.detach()


def best_spreads(
    pictures: Tensor, text: Tensor, labels: Tensor, weights: Tensor, *, multi: bool
) -> tuple[float, float]:
    folds = torch.arange(len(labels)) % INNER_FOLDS

    def held_out_loss(spreads: tuple[float, float]) -> float:
        inputs, total = joined(pictures, text, spreads), 0.0
        for out in (folds == fold for fold in range(INNER_FOLDS)):
            weight, bias = fit_layer(inputs[~out], labels[~out], weights[~out], multi=multi)
            total += float(
                loss(inputs[out] @ weight + bias, labels[out], weights[out], multi=multi)
            )
        return total

    choices = product(PICTURE_SPREADS, TEXT_SPREADS if text.any() else TEXT_SPREADS[:1])
    return min(choices, key=held_out_loss)
