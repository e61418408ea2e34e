"""Test sets. A segment is a source, a translation and an optional model score, joined by tabs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evaluation.errors import InputError
from evaluation.kinds.quality_estimation import columns
from evaluation.kinds.quality_estimation.numbers import NUMBER, read_numbers
from evaluation.kinds.tabular import unquote_cell
from evaluation.limits import check_lengths


class SentencePair(NamedTuple):
    source: str
    translation: str
    model_score: float | None


@dataclass(frozen=True)
class PairTable:
    """Only `segments` may be shown to participants."""

    segments: list[str]
    labels: list[str] | None = None
    post_edits: list[str] | None = None


def split_pair(segment: str) -> SentencePair:
    source, translation, model_score, *_ = [*segment.split("\t"), "", ""]
    return SentencePair(source, translation, float(model_score) if model_score else None)


def has_pairs(lines: Sequence[str]) -> bool:
    """Whether the first line is a header that names a source and a translation."""
    header = next((line for line in lines if line.strip()), "").split("\t")
    return all(
        columns.find_column(header, names) is not None
        for names in (columns.SOURCE, columns.TRANSLATION)
    )


def read_table(lines: Sequence[str], file_name: str) -> PairTable:
    """More than two columns need a header, or a label could be published as `model_score`."""
    check_lengths(lines, file_name)
    rows = [
        (line_number, line.split("\t")) for line_number, line in enumerate(lines, 1) if line.strip()
    ]
    header = rows.pop(0)[1] if has_pairs(lines) else ["source", "translation"]
    if not rows:
        raise InputError(f"{file_name} has no rows.")
    for line_number, cells in rows:
        if len(cells) < len(header) or "".join(cells[len(header) :]).strip():
            raise InputError(
                f"Line {line_number} of {file_name} has {len(cells)} tab-separated columns, "
                f"not {len(header)}. "
                "Give the source and the translation, or name the columns in a header: "
                "source, translation, model_score, label, post_edit."
            )

    def read_text_column(names: Sequence[str]) -> list[str] | None:
        column_index = columns.find_column(header, names)
        return None if column_index is None else [cells[column_index].strip() for _, cells in rows]

    def read_number_column(names: Sequence[str]) -> list[str] | None:
        cells = read_text_column(names)
        numbered_cells = [
            (row[0], unquote_cell(cell)) for row, cell in zip(rows, cells or [], strict=False)
        ]
        return cells and read_numbers(numbered_cells, file_name)

    translations = read_text_column(columns.TRANSLATION) or []
    if all(NUMBER.fullmatch(text) for text in translations):
        raise InputError(f"{file_name} has numbers where the translations must be.")
    public_columns = [
        read_text_column(columns.SOURCE),
        translations,
        read_number_column(columns.MODEL_SCORE),
    ]
    segments = ["\t".join(cells) for cells in zip(*filter(None, public_columns), strict=True)]
    return PairTable(
        segments, read_number_column(columns.LABEL), read_text_column(columns.POST_EDIT)
    )


def write_table(segments: Sequence[str]) -> list[str]:
    column_count = segments[0].count("\t") + 1
    return ["\t".join(("source", "translation", "model_score")[: max(column_count, 2)]), *segments]
