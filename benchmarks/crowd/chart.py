"""Accuracy against answers per item, as an SVG."""

from collections.abc import Sequence
from pathlib import Path

from mlcore.crowd.votes import Floats

COLOURS = ("#a4431f", "#5f6672")


def draw(lines: dict[str, tuple[Sequence[float], Floats]], title: str, path: Path) -> None:
    """The last line's last point is the level to match, and is drawn across."""
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 11}):
        figure = Figure(figsize=(7, 4), layout="constrained")
        axes = figure.subplots()
        for (name, (answers, accuracy)), colour in zip(lines.items(), COLOURS, strict=True):
            axes.plot(answers, accuracy, "o-", color=colour, label=name)
        axes.axhline(accuracy[-1], color=colour, linestyle=":", label="five-vote majority")
        axes.set(title=title, xlabel="answers per item", ylabel="accuracy, %")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, loc="lower right")
        figure.savefig(path, metadata={"Date": None, "Creator": None})
