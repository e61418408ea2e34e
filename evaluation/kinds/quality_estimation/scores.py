"""Files of scores: one number per line, WMT's submission formats, or a table with a header."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from evaluation.errors import InputError
from evaluation.kinds.quality_estimation import columns
from evaluation.kinds.quality_estimation.numbers import NOT_A_NUMBER, NUMBER, read_numbers
from evaluation.kinds.tabular import unquote_cell

_INTEGER = re.compile(r"([0-9]{1,18})(?:[.,]0+)?")
_LANGUAGE_PAIR = re.compile(r"[a-z]{2,3}[-_][a-z]{2,3}", re.IGNORECASE)
_COMMA_SEPARATOR = re.compile(r',(?![0-9]+")')  # not the decimal comma of a quoted number
_PREAMBLE_ROWS = 3  # since WMT21: model size on disk, parameter count and ensemble size
_MAX_COLUMNS = 100
_MAX_TITLE_ROWS = 10  # rows that a spreadsheet may have above its header


class ScoreRow(NamedTuple):
    line_number: int
    score: str
    segment_number: str | None  # None if the file has no such column
    language_pair: str | None  # None if the file has no such column


class _ColumnLayout(NamedTuple):
    score_index: int
    segment_number_index: int | None = None
    language_pair_index: int | None = None


def read_rows(lines: Sequence[str], file_name: str) -> list[ScoreRow]:
    nonblank_lines = [
        (line_number, line) for line_number, line in enumerate(lines, 1) if line.strip(" \t;,")
    ]
    if not nonblank_lines:
        raise InputError(f"{file_name} is empty.")
    separator = _find_separator([line for _, line in nonblank_lines])
    table = [(line_number, _split_cells(line, separator)) for line_number, line in nonblank_lines]
    header_indices = (
        index for index, (_, cells) in enumerate(table[:_MAX_TITLE_ROWS]) if _parse_header(cells)
    )
    del table[: next(header_indices, 0)]
    first_row = table[0][1]
    has_header = len(table) > 1 and not any(map(_is_value, first_row))
    if (
        has_header
        and len(first_row) == 1
        and columns.find_column(first_row, columns.SEGMENT_NUMBER) == 0
    ):
        raise InputError(f"{file_name} has segment numbers, but no column of scores.")
    if has_header:
        del table[0]
    elif len(table[-1][1]) > 2:
        leading_rows = table[:_PREAMBLE_ROWS]
        table[:_PREAMBLE_ROWS] = [row for row in leading_rows if len(row[1]) > 1]
    column_count = len(table[len(table) // 2][1])
    layout = (has_header and _parse_header(first_row)) or _infer_wmt_layout(
        table, column_count, file_name
    )
    rows = []
    for line_number, cells in table:
        if len(cells) > max(column_count, len(first_row)):
            raise InputError(f"Line {line_number} of {file_name} has more columns than the others.")
        score, number, pair = (
            None if index is None else cells[index] if index < len(cells) else ""
            for index in layout
        )
        rows.append(
            ScoreRow(line_number, score or "", number, pair and pair.lower().replace("_", "-"))
        )
    return rows


def align_scores(rows: Sequence[ScoreRow], segment_count: int | None, file_name: str) -> list[str]:
    """Return `segment_count` scores in segment order, or one per row if it is None."""
    scores = read_numbers([(row.line_number, row.score) for row in rows], file_name)
    if rows[0].segment_number is not None:
        return _order_by_segment_number(rows, scores, segment_count or len(rows), file_name)
    if len(rows) != segment_count:
        blank_line_numbers = [
            previous.line_number + 1
            for previous, row in pairwise(rows)
            if row.line_number > previous.line_number + 1
        ]
        if blank_line_numbers and len(rows) < (segment_count or len(rows) + 1):
            raise InputError(f"Line {blank_line_numbers[0]} of {file_name} has no score.")
        if segment_count:
            missing = f", so row {len(rows) + 1:,} is missing" if len(rows) < segment_count else ""
            raise InputError(
                f"{file_name} has {len(rows):,} scores for {segment_count:,} segments{missing}."
            )
    return scores


def _order_by_segment_number(
    rows: Sequence[ScoreRow], scores: list[str], segment_count: int, file_name: str
) -> list[str]:
    scores_by_number: dict[int, str] = {}
    for row, score in zip(rows, scores, strict=True):
        if not (digits := _INTEGER.fullmatch(row.segment_number or "")):
            raise InputError(
                f"Line {row.line_number} of {file_name} has no segment number before its score."
            )
        number = int(digits[1])
        if number in scores_by_number:
            raise InputError(
                f"Line {row.line_number} of {file_name} scores segment {number} a second time."
            )
        scores_by_number[number] = score
    # WMT has numbered from 1 in some years and from 0 in others.
    expected_numbers = (
        range(segment_count) if 0 in scores_by_number else range(1, segment_count + 1)
    )
    if missing := [number for number in expected_numbers if number not in scores_by_number]:
        remainder = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
        zero_hint = " (or 0, if it counts from 0)" if missing == [segment_count] else ""
        raise InputError(f"{file_name} has no row for segment {missing[0]}{zero_hint}{remainder}.")
    if len(scores_by_number) > segment_count:
        raise InputError(
            f"{file_name} scores segment {max(scores_by_number)}, but the last is "
            f"{expected_numbers[-1]}."
        )
    return [scores_by_number[number] for number in expected_numbers]


def _find_separator(lines: Sequence[str]) -> str | None:
    """Return the column separator, or None for any whitespace."""
    sample = lines[len(lines) // 2].strip()
    for separator in "\t;":
        if separator in sample:
            return separator
    if NUMBER.fullmatch(unquote_cell(sample)):
        # "1,80", "2,75", "3,90" are numbered rows, not decimal commas.
        first_cells = [line.partition(",")[0] for line in lines if NUMBER.fullmatch(line.strip())]
        consecutive = list(map(str, range(len(first_cells) + 1)))
        if (
            "," in sample
            and len(first_cells) > 3
            and first_cells in (consecutive[1:], consecutive[:-1])
        ):
            return ","
        return "\t"
    return "," if "," in sample and not NUMBER.fullmatch(sample.split()[-1]) else None


def _split_cells(line: str, separator: str | None) -> list[str]:
    if separator == ",":
        cells = _COMMA_SEPARATOR.split(line, _MAX_COLUMNS)
    else:
        cells = line.split(separator, _MAX_COLUMNS)
    while len(cells) > 1 and not cells[-1].strip():
        cells.pop()
    return [unquote_cell(cell.strip()).strip() for cell in cells]


def _is_value(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or NOT_A_NUMBER.fullmatch(cell))


def _parse_header(header: Sequence[str]) -> _ColumnLayout | None:
    score_index = columns.find_column(header, columns.PREDICTION)
    if score_index is None or any(map(_is_value, header)):
        return None
    number_index = columns.find_column(header, columns.SEGMENT_NUMBER)
    return _ColumnLayout(
        score_index, number_index, columns.find_column(header, columns.LANGUAGE_PAIR)
    )


def _infer_wmt_layout(
    table: Sequence[tuple[int, list[str]]], column_count: int, file_name: str
) -> _ColumnLayout:
    if column_count > 4:
        raise InputError(
            f"{file_name} has {column_count} columns. Add a header that names one of them 'score'."
        )
    if column_count < 4:  # [[method,] number,] score
        return _ColumnLayout(column_count - 1, column_count - 2 if column_count > 1 else None)
    sample = table[len(table) // 2][1]
    if sample[1].isdigit() and len({cells[1] for _, cells in table if cells[1:]}) > 1:
        # up to WMT19: method, number, score, rank
        return _ColumnLayout(score_index=2, segment_number_index=1)
    # language pair, method, number, score
    return _ColumnLayout(3, 2, 0 if _LANGUAGE_PAIR.fullmatch(sample[0]) else None)
