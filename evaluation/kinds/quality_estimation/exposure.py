"""Keys for quality labels: a label paired with its translation, or a sequence of labels."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, product

from evaluation.corpus import File
from evaluation.direction import Direction
from evaluation.errors import InputError
from evaluation.exposure.fingerprints import Fragment, Secret
from evaluation.exposure.text import list_members, normalize_cells
from evaluation.formats.limits import TRAINING_LIMITS
from evaluation.formats.plain import read_lines
from evaluation.kinds.quality_estimation.labels import read_labels
from evaluation.kinds.quality_estimation.numbers import NUMBER
from evaluation.kinds.quality_estimation.pairs import split_pair
from evaluation.kinds.quality_estimation.training_data import TrainingData
from evaluation.kinds.tabular import unquote_cell

# A sequence ends once it is too specific to recur: at this many distinct labels, or changes.
_SEQUENCE_DISTINCT_LABELS, _SEQUENCE_CHANGES = 8, 32
# Above this probability that two labels are equal, label bigrams also match by coincidence.
_MAX_COLLISION_PROBABILITY = 0.2
_MAX_COLUMNS = 32

type Cells = list[str]


def extract_keys(files: Sequence[File], direction: str) -> Iterator[str]:
    if not (members := list_members(files)):
        return
    tables = [_split_rows(read_lines(member, limits=TRAINING_LIMITS)) for member in members]
    for rows in tables:
        yield from _extract_row_keys(rows)
        columns: dict[int, list[str]] = {}
        for row in rows:
            for column_index, cell in enumerate(row):
                if label := _normalize_label(cell):
                    columns.setdefault(column_index, []).append(label)
        for labels in columns.values():
            yield from _list_sequence_keys(labels)
            yield from _list_position_keys(labels)
    # The readers also order labels by their ids, and compute them from post-edits.
    for member in members:
        with suppress(InputError):
            yield from _list_sequence_keys(
                map(_normalize_label, read_labels(member, None, direction))
            )
    with suppress(InputError):
        data = TrainingData.from_corpora([members], Direction.from_string(direction))
        pairs = zip(data.pairs, data.labels, strict=True)
        yield from _extract_row_keys([[pair.translation, repr(label)] for pair, label in pairs])


def list_secrets(labels: Sequence[str], segments: Sequence[str]) -> Iterator[Secret]:
    normalized = [*map(_normalize_label, labels)]
    translations = normalize_cells(split_pair(segment).translation for segment in segments)
    keys = [_list_sequence_keys(normalized)]
    collision_count = sum(count**2 for count in Counter(normalized).values())
    if collision_count < _MAX_COLLISION_PROBABILITY * len(normalized) ** 2:
        keys.append(_list_position_keys(normalized))
    for translation, label, *label_keys in zip(translations, normalized, *keys, strict=True):
        if label:
            yield Secret(label_keys, [Fragment(f"{translation}\t{label}", 1, True)], True)


def _split_rows(lines: list[str]) -> list[Cells]:
    nonblank_lines = [line for line in lines if line.strip()]
    separator = next(
        (
            candidate
            for candidate in "\t;,"
            if 2 * sum(candidate in line for line in nonblank_lines) > len(nonblank_lines)
        ),
        "\t",
    )
    if separator != "\t":
        with suppress(csv.Error):
            return [row[:_MAX_COLUMNS] for row in csv.reader(nonblank_lines, delimiter=separator)]
    return [line.split("\t")[:_MAX_COLUMNS] for line in nonblank_lines]


def _extract_row_keys(rows: list[Cells]) -> Iterator[str]:
    cell_keys = iter(normalize_cells(cell for row in rows for cell in row))
    for row in rows:
        cells = [(next(cell_keys), _normalize_label(cell)) for cell in row]
        texts = [key for key, label in cells if key and not label]
        for text, label in product(texts, (label for _, label in cells if label)):
            yield f"{text}\t{label}"


def _normalize_label(cell: str) -> str:
    """Return the number to two decimals, so that a rounded copy matches, or "" for text."""
    text = unquote_cell(cell.strip())
    if not NUMBER.fullmatch(text):
        return ""
    return f"{float(text.replace(',', '.').replace('−', '-')):z.2f}"


def _list_sequence_keys(labels: Iterable[str]) -> Iterator[str]:
    """Yield one key for each label: the sequence that starts there, wrapping around at the end."""
    runs = [(label, len(list(group))) for label, group in groupby(labels)]
    for start, (_, run_length) in enumerate(runs):
        sequence: list[str] = []
        distinct: set[str] = set()
        while len(distinct) < _SEQUENCE_DISTINCT_LABELS and len(sequence) < _SEQUENCE_CHANGES:
            label, count = runs[(start + len(sequence)) % len(runs)]
            sequence.append(f"{label}*{count}")
            distinct.add(label)
        yield from [" ".join(sequence)] * run_length


def _list_position_keys(labels: Sequence[str]) -> Iterator[str]:
    """Yield each label with its index and its predecessor, which a few edits leave intact."""
    for index, label in enumerate(labels):
        yield f"{index}:{labels[index - 1]} {label}"
