"""Scores from per-word statistics. Precision, recall, F1 and distance are SIGMORPHON 2022's."""

import numpy as np

from evaluation.arrays import Floats, divide_or_zero
from evaluation.metrics.base import Metric, Statistics, SumAggregate


# For precision, recall and F1, the columns of `sums` are the correct, predicted and gold counts.
def _compute_precision(sums: Floats) -> Floats:
    return 100 * divide_or_zero(sums[:, 0], sums[:, 1])


def _compute_recall(sums: Floats) -> Floats:
    return 100 * divide_or_zero(sums[:, 0], sums[:, 2])


def _compute_f1(sums: Floats) -> Floats:
    return 200 * divide_or_zero(sums[:, 0], sums[:, 1] + sums[:, 2])


def _compute_mean(sums: Floats) -> Floats:
    return divide_or_zero(sums[:, 0], sums[:, 1])


def _count_distinct_morphs(statistics: Statistics, weights: Floats) -> Floats:
    """Count the distinct morphs of words with nonzero weight. Rows are zero-padded hashes."""
    word_indices, column_indices = np.nonzero(statistics)
    if not len(word_indices):
        return np.zeros(len(weights))
    hashes = statistics[word_indices, column_indices]
    order = np.argsort(hashes)
    group_starts = np.unique(hashes[order], return_index=True)[1]
    # One bit per row of `weights`, so that one OR over a morph's words covers all rows.
    word_bits = np.ascontiguousarray(np.packbits(weights > 0, axis=0).T)
    morph_bits = np.bitwise_or.reduceat(word_bits[word_indices[order]], group_starts, axis=0)
    return np.unpackbits(morph_bits, axis=1, count=len(weights)).sum(axis=0).astype(np.float64)


METRICS = {
    metric.name: metric
    for metric in (
        Metric("f1", "F1", SumAggregate(_compute_f1)),
        Metric("precision", "Precision", SumAggregate(_compute_precision)),
        Metric("recall", "Recall", SumAggregate(_compute_recall)),
        Metric("distance", "Edit distance", SumAggregate(_compute_mean), higher_is_better=False),
        Metric("accuracy", "Word accuracy", SumAggregate(_compute_precision)),
        Metric("boundary-f1", "Boundary F1", SumAggregate(_compute_f1)),
        Metric(
            "morphs", "Distinct morphs", _count_distinct_morphs, higher_is_better=False, decimals=0
        ),
    )
}
