"""The agreement report as JSON, and as text for a terminal."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from mlcore.crowd import Agreement, Coefficients, Recommendation

Json = dict[str, Any]
TITLES = {
    "percent": "agreeing pairs",
    "krippendorff_alpha": "Krippendorff's alpha",
    "gwet_ac1": "Gwet's AC1",
    "fleiss_kappa": "Fleiss's kappa",
    "cohen_kappa": "Cohen's kappa",
}


def as_json(found: Agreement, labels: list[str], advice: Recommendation | None) -> Json:
    report = {
        **_figures(found.overall),
        "answers": found.n_answers,
        "workers": found.n_workers,
        "ties": found.ties,
        "categories": {labels[i]: _figures(one) for i, one in enumerate(found.categories)},
        "by_raters": [
            {"raters": panel.raters, **_figures(panel.coefficients), "tied_share": panel.ties}
            for panel in found.by_raters
        ],
        "confusions": [
            {
                "labels": [labels[one.first], labels[one.second]],
                "pairs": one.pairs,
                "share": one.share,
            }
            for one in found.confusions
        ],
    }
    return report if advice is None else {**report, "recommendation": asdict(advice)}


def _figures(coefficients: Coefficients) -> Json:
    estimates = {name: getattr(coefficients, name) for name in TITLES}
    return {
        **{name: estimate and estimate.value for name, estimate in estimates.items()},
        "intervals": {name: one and [one.low, one.high] for name, one in estimates.items()},
        "items": coefficients.n_items,
    }


def as_text(report: Json) -> str:
    counts = "{answers} answers by {workers} workers about {items} items; {ties} items tie."
    parts = [counts.format(**report)]
    if report["percent"] is None:
        return parts[0] + "\nNo item has two answers, so there is no agreement to measure."
    overall = [
        [title, _figure(report[name]), _interval(report, name)] for name, title in TITLES.items()
    ]
    parts.append(_table(["overall", "", "95 % interval"], overall))
    if rows := [[name, *_row(figures)] for name, figures in report["categories"].items()]:
        parts.append(_table(["category", *TITLES.values()], rows))
    rows = [
        [str(panel["raters"]), str(panel["items"]), *_row(panel), f"{panel['tied_share']:.1%}"]
        for panel in report["by_raters"]
    ]
    parts.append(_table(["raters", "items", *TITLES.values(), "ties"], rows))
    if rows := [[" / ".join(one["labels"]), f"{one['share']:.1%}"] for one in report["confusions"]]:
        parts.append(_table(["most confused", "share of confusions"], rows))
    if advice := report.get("recommendation"):
        parts.append(
            "Recommended: an accuracy of {accuracy}, at about {answers_per_item:.1f} answers per "
            "item, or a fixed {fixed_answers}.".format(**advice)
        )
    return "\n\n".join(parts)


def _row(figures: Json) -> list[str]:
    return [_figure(figures[name]) for name in TITLES]


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def _interval(figures: Json, name: str) -> str:
    return " to ".join(map(_figure, figures["intervals"][name] or []))


def _table(header: list[str], rows: Sequence[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in (header, *rows)
    )
