"""`podium compare`: intervals, p-values against a baseline, and rank ranges."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from evaluation import significance
from evaluation.errors import InputError
from evaluation.file_scoring import ScoredOutput
from evaluation.kinds import get_kind
from evaluation.metrics.base import Metric
from podium.cli.garbage_collection import pause_garbage_collection
from podium.cli.score import OutputRecord, build_record, format_score, print_footer, print_table
from podium.cli.scoring import add_scoring_options, build_file_scorer, score_paths

_TESTS = {
    "bootstrap": ("paired bootstrap", significance.DEFAULT_RESAMPLE_COUNT),
    "randomization": ("approximate randomization", significance.DEFAULT_TRIAL_COUNT),
}
_RESAMPLE_COUNT_RANGE = range(100, 1_000_001)


def add_arguments(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument
    add_argument(
        "baseline", metavar="BASELINE", help="the output that the others are tested against"
    )
    add_argument("outputs", metavar="HYP", nargs="*", help="an output; - is standard input")
    add_scoring_options(parser)
    add_argument(
        "--test", choices=_TESTS, default="bootstrap", help="the test against the baseline"
    )
    add_argument(
        "--resamples", type=int, metavar="N", help="1000, or 10000 for randomization, by default"
    )
    add_argument(
        "--seed",
        type=int,
        default=significance.DEFAULT_SEED,
        metavar="N",
        help="%(default)s by default",
    )
    add_argument("--html", type=Path, metavar="FILE", help="also write the side-by-side analysis")


@pause_garbage_collection()
def run_command(arguments: Namespace) -> None:
    _validate_arguments(arguments)
    scorer = build_file_scorer(arguments)
    systems = list(score_paths(scorer, [arguments.baseline, *arguments.outputs]))
    if len(systems) < 2:
        raise InputError("Give at least one output to compare with the baseline.")
    test_label, default_count = _TESTS[arguments.test]
    sample_count = arguments.resamples or default_count
    method_description = (
        f"p is from a two-sided {test_label} test with {sample_count:,} samples "
        f"and seed {arguments.seed}; * marks p < {significance.ALPHA}."
    )
    records = list(map(build_record, systems))
    metrics = [scorer.kind.metrics[name] for name in scorer.options.metrics]
    for metric in metrics:
        _add_significance(records, systems, metric, arguments, sample_count)
    if arguments.html:
        # Imported lazily: the templates are slow to load, and only --html needs them.
        compare_page = import_module("podium.cli.compare_page")
        page = compare_page.render_page(scorer, systems, records, method_description)
        arguments.html.write_text(page, "utf-8", errors="replace")
    if arguments.json:
        print(json.dumps(records, indent=2))
        return
    for metric in metrics:
        headings = ["file", metric.label, "95% interval", "p", "rank", "cluster"]
        print_table(headings, [_format_cells(record, metric) for record in records])
    print(method_description)
    print_footer(scorer, records)


def _validate_arguments(arguments: Namespace) -> None:
    if not arguments.ref:
        raise InputError("Give the references with --ref.")
    if arguments.resamples is not None and arguments.resamples not in _RESAMPLE_COUNT_RANGE:
        raise InputError(
            f"--resamples must be from {_RESAMPLE_COUNT_RANGE[0]} to {_RESAMPLE_COUNT_RANGE[-1]:,}."
        )
    if arguments.seed < 0:
        raise InputError("--seed must not be negative.")
    if not arguments.html:
        return
    if not get_kind(arguments.kind).supports_comparison:
        raise InputError("--html compares translations only.")
    input_paths = (arguments.baseline, *arguments.outputs, *arguments.ref)
    for path in filter(None, (*input_paths, arguments.source, arguments.documents)):
        if Path(path).resolve() == arguments.html.resolve():
            raise InputError(f"--html would overwrite the input {path}.")


def _add_significance(
    records: list[OutputRecord],
    systems: list[ScoredOutput],
    metric: Metric,
    arguments: Namespace,
    sample_count: int,
) -> None:
    scores = [system.scores[metric.name].score for system in systems]
    statistics = [system.scores[metric.name].statistics for system in systems]
    resample_count = arguments.resamples or significance.DEFAULT_RESAMPLE_COUNT
    seed = arguments.seed
    samples = [
        significance.resample(metric, system_statistics, resamples=resample_count, seed=seed)
        for system_statistics in statistics
    ]
    p_values = significance.pairwise_p(scores, samples, segments=len(statistics[0]))
    rank_ranges = significance.places(scores, p_values, higher_is_better=metric.higher_is_better)
    for index, record in enumerate(records):
        record.setdefault("ci", {})[metric.name] = significance.interval(samples[index])
        record.setdefault("places", {})[metric.name] = asdict(rank_ranges[index])
        if index and arguments.test == "randomization":
            p_values[0, index] = significance.randomization_p(
                metric, statistics[0], statistics[index], trials=sample_count, seed=seed
            )
        if index:
            record.setdefault("p", {})[metric.name] = float(p_values[0, index])


def _format_cells(record: OutputRecord, metric: Metric) -> list[str]:
    p_value, rank_range = record.get("p", {}).get(metric.name), record["places"][metric.name]
    p_cell = "baseline"
    if p_value is not None:
        p_cell = f"{'*' if p_value < significance.ALPHA else ''}{p_value:.4f}"
    return [
        record["file"],
        format_score(metric, record["scores"][metric.name]),
        "[{}, {}]".format(*(format_score(metric, bound) for bound in record["ci"][metric.name])),
        p_cell,
        "-".join(map(str, sorted({rank_range["best"], rank_range["worst"]}))),
        str(rank_range["cluster"]),
    ]
