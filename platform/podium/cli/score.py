"""`podium score`: score outputs, or check them against the source alone."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from typing import Any

from evaluation.errors import InputError
from evaluation.file_scoring import FileScorer, ScoredOutput
from evaluation.metrics.base import Metric
from podium.cli.garbage_collection import pause_garbage_collection
from podium.cli.scoring import add_scoring_options, build_file_scorer, score_paths

type OutputRecord = dict[str, Any]  # one object of the JSON output
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("outputs", metavar="HYP", nargs="+", help="an output; - is standard input")
    add_scoring_options(parser)
    parser.add_argument("--segments", action="store_true", help="give each segment's scores")


@pause_garbage_collection()
def run_command(arguments: Namespace) -> None:
    if not arguments.ref and (arguments.segments or not arguments.source):
        raise InputError("Give --ref to score the outputs, or --source to check them.")
    scorer = build_file_scorer(arguments)
    if arguments.segments and not scorer.kind.supports_segment_scores:
        raise InputError("--segments scores translations only.")
    systems = score_paths(scorer, arguments.outputs)
    records = list(
        map(
            partial(_build_record_with_segments, scorer) if arguments.segments else build_record,
            systems,
        )
    )
    if arguments.json:
        print(json.dumps(records, indent=2))
    elif arguments.segments:
        _print_segments(scorer, records)
    elif arguments.ref:
        metrics = [scorer.kind.metrics[name] for name in scorer.options.metrics]
        cells = [
            [
                record["file"],
                *(format_score(metric, record["scores"][metric.name]) for metric in metrics),
            ]
            for record in records
        ]
        print_table(["file", *(metric.label for metric in metrics)], cells)
        print_footer(scorer, records)
    else:
        for record in records:
            default_note = _replace_control_characters(f"{record['file']}: no problem found.")
            print(*_format_notes(record) or [default_note], sep="\n")


def build_record(system: ScoredOutput) -> OutputRecord:
    return {
        "file": system.name,
        "scores": {name: score.score for name, score in system.scores.items()},
        "signatures": {name: score.signature for name, score in system.scores.items()},
        "cleanup": system.cleaned.steps,
        "notes": system.notes,
    }


def format_score(metric: Metric, score: float) -> str:
    return f"{score:.{metric.decimals}f}"


def print_table(headings: Sequence[str], cells: Sequence[Sequence[str]]) -> None:
    # Importing tabulate would take longer than scoring a test set.
    name_width, *value_widths = (
        max(map(len, column)) for column in zip(headings, *cells, strict=True)
    )
    for name, *values in (headings, *cells):
        padded_name = _replace_control_characters(name).ljust(name_width)
        print(padded_name, *map(str.rjust, values, value_widths, strict=True), sep="  ")
    print()


def print_footer(scorer: FileScorer, records: Sequence[OutputRecord]) -> None:
    for name, signature in records[0]["signatures"].items():
        print(f"{scorer.kind.metrics[name].label}: {signature}")
    if notes := [note for record in records for note in _format_notes(record)]:
        print("", *notes, sep="\n")


def _build_record_with_segments(scorer: FileScorer, system: ScoredOutput) -> OutputRecord:
    scores = system.scores.items()
    segments = {
        name: scorer.kind.metrics[name].score_segments(score.statistics).tolist()
        for name, score in scores
    }
    return {**build_record(system), "segments": segments}


def _print_segments(scorer: FileScorer, records: Sequence[OutputRecord]) -> None:
    print("file", "segment", *scorer.options.metrics, sep="\t")
    for record in records:
        name = _replace_control_characters(record["file"])
        for segment_index, *scores in zip(
            scorer.segment_indices, *record["segments"].values(), strict=True
        ):
            print(name, segment_index + 1, *(f"{score:.4f}" for score in scores), sep="\t")


def _format_notes(record: OutputRecord) -> list[str]:
    cleanup = [f"Clean-up: {', '.join(record['cleanup'])}."] if record["cleanup"] else []
    return [
        _replace_control_characters(f"{record['file']}: {note}")
        for note in (*record["notes"], *cleanup)
    ]


def _replace_control_characters(text: str) -> str:
    """`text` includes names from untrusted files, which could contain terminal escape codes."""
    return _CONTROL_CHARACTERS.sub("?", text)
