"""Scores from rows of (prediction, label). A correlation with a constant is 0."""

import numpy as np

from evaluation.arrays import Floats, divide_or_zero
from evaluation.metrics.base import Metric, Statistics

_BLOCK_SIZE = 2**16  # weights per block, so that a block fits in the CPU cache
_TOLERANCE = 1e-13  # a lower relative standard deviation is the rounding error of a constant


def _compute_mae(statistics: Statistics, weights: Floats) -> Floats:
    return _normalize_weights(weights) @ np.abs(statistics[:, 0] - statistics[:, 1])


def _compute_rmse(statistics: Statistics, weights: Floats) -> Floats:
    return np.sqrt(_normalize_weights(weights) @ np.square(statistics[:, 0] - statistics[:, 1]))


def _compute_pearson(statistics: Statistics, weights: Floats) -> Floats:
    predictions, labels = np.ascontiguousarray(statistics.T)
    return np.concatenate(
        [_compute_correlation(predictions, labels, block) for block in _split_blocks(weights)]
    )


def _compute_spearman(statistics: Statistics, weights: Floats) -> Floats:
    rank_predictions, rank_labels = (
        _WeightedRanker(statistics[:, 0]),
        _WeightedRanker(statistics[:, 1]),
    )
    return np.concatenate(
        [
            _compute_correlation(rank_predictions(block), rank_labels(block), block)
            for block in _split_blocks(weights)
        ]
    )


class _WeightedRanker:
    """Ranks of values that are each repeated by their weight. Ties share their mean rank."""

    def __init__(self, values: Floats) -> None:
        self.order = np.argsort(values)
        self.tie_starts = np.searchsorted(values[self.order], values, side="left")
        self.tie_ends = np.searchsorted(values[self.order], values, side="right")

    def __call__(self, weights: Floats) -> Floats:
        cumulative = np.zeros((len(weights), len(self.order) + 1))
        np.cumsum(weights.take(self.order, axis=1), axis=1, out=cumulative[:, 1:])
        return cumulative.take(self.tie_starts, axis=1) + cumulative.take(self.tie_ends, axis=1)


def _compute_correlation(first: Floats, second: Floats, weights: Floats) -> Floats:
    normalized = _normalize_weights(weights)
    first_mean, second_mean = np.vecdot(normalized, first), np.vecdot(normalized, second)
    first, second = first - first_mean[:, None], second - second_mean[:, None]
    weighted = normalized * first
    first_std = np.sqrt(np.vecdot(weighted, first))
    second_std = np.sqrt(np.vecdot(normalized * second, second))
    scale = first_std * second_std
    has_variance = first_std > _TOLERANCE * np.abs(first_mean)
    has_variance &= second_std > _TOLERANCE * np.abs(second_mean)
    covariance = np.vecdot(weighted, second)
    return np.clip(divide_or_zero(covariance, np.where(has_variance, scale, 0)), -1, 1)


def _normalize_weights(weights: Floats) -> Floats:
    """Not `divide_or_zero`, whose masked division is much slower on a matrix."""
    totals = weights.sum(axis=1, keepdims=True)
    return weights / np.where(totals > 0, totals, 1.0)


def _split_blocks(weights: Floats) -> list[Floats]:
    row_count = max(1, _BLOCK_SIZE // max(1, weights.shape[1]))
    starts = range(0, max(1, len(weights)), row_count)
    return [np.asarray(weights[start : start + row_count], np.float64) for start in starts]


METRICS = {
    metric.name: metric
    for metric in (
        Metric("pearson", "Pearson", _compute_pearson, decimals=4),
        Metric("spearman", "Spearman", _compute_spearman, decimals=4),
        Metric("mae", "MAE", _compute_mae, higher_is_better=False, decimals=4),
        Metric("rmse", "RMSE", _compute_rmse, higher_is_better=False, decimals=4),
    )
}
