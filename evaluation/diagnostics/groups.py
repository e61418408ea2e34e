"""Scores for subsets of a test set: by domain, by document and by segment length."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from evaluation.arrays import Integers
from evaluation.diagnostics.pair import SystemPair

_LENGTH_EDGES = (0, 10, 20, 30, 50, 100)


@dataclass(frozen=True)
class ComparisonRow:
    """One row of a comparison table. A positive `gain` favours the second system."""

    label: str
    count: int
    first_score: float
    second_score: float
    gain: float


def compare_overall(pair: SystemPair) -> list[ComparisonRow]:
    return _compare_groups(pair, ["All segments"], np.zeros(len(pair.outputs[0]), np.int64))


def compare_by_domain(pair: SystemPair) -> list[ComparisonRow]:
    return _compare_by_label(pair, pair.source.domains)


def compare_by_document(pair: SystemPair) -> list[ComparisonRow]:
    """Return one row per document, in descending order of gain."""
    return sorted(_compare_by_label(pair, pair.source.documents), key=lambda row: -row.gain)


def compare_by_length(pair: SystemPair) -> list[ComparisonRow]:
    """Group segments by their mean reference length, in BLEU's tokens."""
    bucket_indices = np.digitize(pair.reference_words.mean_lengths, _LENGTH_EDGES) - 1
    return _compare_groups(pair, format_range_labels(_LENGTH_EDGES), bucket_indices)


def format_range_labels(edges: Sequence[int]) -> list[str]:
    """Return a label for the integer range from each of `edges` up to the next."""
    spans = pairwise(edges)
    bounded_labels = [f"{low}–{high - 1}" if high - low > 1 else str(low) for low, high in spans]
    return [*bounded_labels, f"{edges[-1]}+"]


def _compare_by_label(pair: SystemPair, labels: Sequence[str]) -> list[ComparisonRow]:
    index_by_label = {label: index for index, label in enumerate(sorted(set(labels)))}
    if len(index_by_label) < 2:
        return []
    group_indices = np.array([index_by_label[label] for label in labels])
    return _compare_groups(pair, [label or "(none)" for label in index_by_label], group_indices)


def _compare_groups(
    pair: SystemPair, labels: Sequence[str], group_indices: Integers
) -> list[ComparisonRow]:
    first_scores, second_scores = (
        pair.translation_metric.aggregate.formula(
            np.column_stack(
                [np.bincount(group_indices, column, len(labels)) for column in statistics.T]
            )
        )
        for statistics in pair.statistics
    )
    counts = np.bincount(group_indices, minlength=len(labels))
    gains = pair.metric.compute_gain(first_scores, second_scores)
    columns = (column.tolist() for column in (counts, first_scores, second_scores, gains))
    return [row for row in map(ComparisonRow, labels, *columns, strict=True) if row.count]
