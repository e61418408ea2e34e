"""The page that `podium compare --html` writes."""

from collections.abc import Sequence
from pathlib import PurePath

from evaluation.diagnostics.pair import SystemPair
from evaluation.diagnostics.standalone import MetricComparison, render_standalone_report
from evaluation.file_scoring import FileScorer, ScoredOutput
from evaluation.metrics.base import Metric
from podium.cli.score import OutputRecord


def render_page(
    scorer: FileScorer,
    systems: Sequence[ScoredOutput],
    records: Sequence[OutputRecord],
    method_description: str,
) -> str:
    """Compare each system with the first. The first metric orders segments and fills tables."""
    metrics = [scorer.kind.metrics[name] for name in scorer.options.metrics]
    names = _strip_common_directories([system.name for system in systems])
    statistics = [system.scores[metrics[0].name].statistics for system in systems]
    source, references = scorer.source, scorer.references
    comparisons = [
        (
            SystemPair(
                source=source,
                references=references,
                lang=scorer.options.lang,
                cased=scorer.options.cased,
                names=(names[0], names[index]),
                outputs=(systems[0].cleaned.segments, systems[index].cleaned.segments),
                metric=metrics[0],
                statistics=(statistics[0], statistics[index]),
            ),
            [_build_metric_comparison(metric, records[0], records[index]) for metric in metrics],
        )
        for index in range(1, len(systems))
    ]
    return render_standalone_report(comparisons, method_description)


def _build_metric_comparison(
    metric: Metric, first: OutputRecord, second: OutputRecord
) -> MetricComparison:
    name = metric.name
    scores, intervals = ((first[key][name], second[key][name]) for key in ("scores", "ci"))
    return MetricComparison(
        metric, second["signatures"][name], scores, intervals, second["p"][name]
    )


def _strip_common_directories(paths: list[str]) -> list[str]:
    """Remove the leading directories that all `paths` share; the report is read elsewhere."""
    path_parts = [PurePath(path).parts for path in paths]
    while all(len(parts) > 1 and parts[0] == path_parts[0][0] for parts in path_parts):
        path_parts = [parts[1:] for parts in path_parts]
    return [str(PurePath(*parts)) for parts in path_parts]
