"""Labels are read as numbers, or computed as HTER from post-edits."""

import re
from collections.abc import Sequence

import evaluation
from evaluation.corpus import File
from evaluation.direction import Direction
from evaluation.errors import InputError
from evaluation.formats.plain import read_lines
from evaluation.kinds.quality_estimation.numbers import NUMBER
from evaluation.kinds.quality_estimation.pairs import PairTable, has_pairs, read_table, split_pair
from evaluation.kinds.quality_estimation.scores import align_scores, read_rows
from evaluation.metrics.formulas import compute_ter

_TRAILING_NUMBER = re.compile(rf'(?:^|[\s;,])"?{NUMBER.pattern}"?[\s;,]*$')


def read_labels(file: File, segments: Sequence[str] | None, direction: str) -> list[str]:
    """`segments` is None if the test set has no source file."""
    lines = read_lines(file)
    if has_pairs(lines):
        table = read_table(lines, file.name)
        if segments is not None:
            _require_same_rows(table.segments, segments, file.name)
        if labels := extract_table_labels(table, file.name, direction):
            return labels
        raise InputError(f"{file.name} has no column named label, z_mean, hter or post_edit.")
    nonblank_lines = [line for line in lines if line.strip()]
    if has_pairs([re.sub("[,;]", "\t", line) for line in nonblank_lines[:1]]):
        raise InputError(f"{file.name} needs tabs between its columns.")
    if 2 * sum(map(_ends_in_number, nonblank_lines)) >= len(nonblank_lines):
        segment_count = len(segments) if segments else None
        return align_scores(read_rows(lines, file.name), segment_count, file.name)
    return compute_hter(segments or [], lines, file.name, direction)


def extract_table_labels(table: PairTable, file_name: str, direction: str) -> list[str] | None:
    if table.post_edits and not table.labels:
        return compute_hter(table.segments, table.post_edits, file_name, direction)
    return table.labels


def compute_hter(
    segments: Sequence[str], post_edits: list[str], file_name: str, direction: str
) -> list[str]:
    """Return case-insensitive edits per post-edit word, capped at 1, as in WMT's tasks."""
    translations = [split_pair(segment).translation for segment in segments]
    if not any(translations):
        raise InputError(
            f"{file_name} holds text, not scores. To compute HTER from post-edits, "
            "give a source file with the translations."
        )
    segment_count = len(translations)
    if len(post_edits) < segment_count or "".join(post_edits[segment_count:]).strip():
        raise InputError(
            f"{file_name} has {len(post_edits):,} post-edits for {segment_count:,} translations."
        )
    lang = Direction.from_string(direction).target
    scorer = evaluation.Scorer([post_edits[:segment_count]], lang=lang, metrics=("ter",))
    rates = compute_ter(scorer.score(translations)["ter"].statistics) / 100
    return [repr(round(min(rate, 1.0), 6)) for rate in rates.tolist()]


def _ends_in_number(line: str) -> bool:
    is_row = "\t" in line or len(line.split()) <= 4
    return is_row and bool(_TRAILING_NUMBER.search(line[-100:]))


def _require_same_rows(actual: Sequence[str], expected: Sequence[str], file_name: str) -> None:
    if len(actual) != len(expected):
        raise InputError(f"{file_name} has {len(actual):,} rows for {len(expected):,} segments.")
    for row_number, segments in enumerate(zip(actual, expected, strict=True), start=1):
        actual_text, expected_text = (
            re.sub(r"\W", "", split_pair(segment).translation.lower()) for segment in segments
        )
        if expected_text and actual_text != expected_text:
            raise InputError(
                f"Row {row_number} of {file_name} has another translation than the test set."
            )
