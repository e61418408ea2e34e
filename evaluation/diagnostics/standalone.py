"""Comparisons as one self-contained HTML file, with client-side search, ordering and paging."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from markupsafe import Markup

from evaluation.diagnostics import report
from evaluation.diagnostics.pair import SystemPair
from evaluation.metrics.base import Metric
from evaluation.significance import ALPHA


@dataclass(frozen=True)
class MetricComparison:
    """Both systems' scores and 95% intervals for one metric, and the p-value of the difference."""

    metric: Metric
    signature: str
    scores: tuple[float, float]
    intervals: tuple[tuple[float, float], tuple[float, float]]
    p_value: float


def render_standalone_report(
    comparisons: Sequence[tuple[SystemPair, Sequence[MetricComparison]]], method_description: str
) -> str:
    """`method_description` is a sentence that names the significance test."""
    static_directory = files(__package__) / "static"
    sections = [
        {
            "pair": pair,
            "metric_comparisons": metric_comparisons,
            "summary": report.render_summary(pair),
            "segments": report.render_segments(pair, report.select_segments(pair)),
        }
        for pair, metric_comparisons in comparisons
    ]
    return report.render_template(
        "standalone.html",
        sections=sections,
        method_description=method_description,
        alpha=ALPHA,
        styles=[
            Markup((static_directory / name).read_text("utf-8"))
            for name in ("page.css", "report.css")
        ],
        script=Markup((static_directory / "browse.js").read_text("utf-8")),
    )
