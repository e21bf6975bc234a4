"""The agreement figures beside those of the krippendorff and irrCAC packages."""

import warnings
from pathlib import Path

import numpy as np

from benchmarks.crowd.datasets import Dataset, load
from benchmarks.crowd.tables import show
from mlcore.crowd import Votes, agreement

SETS = ("bluebird", "labelme", "music", "rte", "weather_amt", "wsd")


def run(folder: Path) -> None:
    sets = [load(folder, name) for name in SETS] + [load(folder, "valence", "number")]
    columns = ["set", "alpha", "from krippendorff", "from irrCAC", "from irrCAC's intervals"]
    show("Agreement: largest difference", columns, map(_compare, sets))


def _compare(data: Dataset) -> list[str]:
    import krippendorff
    from irrCAC.raw import CAC

    from benchmarks.crowd import peers

    table = peers.by_rater(data.votes)
    item, worker = np.nonzero(table.notna().to_numpy())
    votes = Votes(item, worker, table.to_numpy()[item, worker])
    ours = agreement(votes, data.kind, data.truth.shape[1]).overall
    assert ours.krippendorff_alpha
    level = "interval" if data.kind == "number" else "nominal"
    alpha = krippendorff.alpha(table.to_numpy(float).T, level_of_measurement=level)
    with warnings.catch_warnings(action="ignore"):
        cac = CAC(
            table,
            weights="quadratic" if data.kind == "number" else "identity",
            digits=12,
            categories=np.unique(votes.value).tolist(),
        )
        pairs = [(ours.krippendorff_alpha, cac.krippendorff()["est"])]
        if ours.gwet_ac1 and ours.fleiss_kappa and ours.cohen_kappa:
            pairs.append((ours.gwet_ac1, cac.gwet()["est"]))
            pairs.append((ours.fleiss_kappa, cac.fleiss()["est"]))
            pairs.append((ours.cohen_kappa, cac.conger()["est"]))
    values = [abs(mine.value - theirs["coefficient_value"]) for mine, theirs in pairs]
    bounds = [np.subtract((m.low, m.high), theirs["confidence_interval"]) for m, theirs in pairs]
    gaps = abs(alpha - ours.krippendorff_alpha.value), max(values), np.abs(bounds).max()
    return [data.name, f"{alpha:.4f}", *(f"{gap:.0e}" for gap in gaps)]
