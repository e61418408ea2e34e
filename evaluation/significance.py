"""Intervals, paired tests and rank ranges from per-segment statistics, for any metric."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evaluation.arrays import Floats
from evaluation.errors import InputError
from evaluation.metrics.base import Metric, Statistics

DEFAULT_SEED = 12345  # sacreBLEU's, so that both draw the same bootstrap samples
DEFAULT_RESAMPLE_COUNT = 1000
DEFAULT_TRIAL_COUNT = 10_000
ALPHA = 0.05

_BLOCK_CELLS = 1 << 19  # weights processed at a time
_MAX_CACHED_CELLS = 1 << 27  # one byte each
_TIE_TOLERANCE = 1e-9  # differences within this tolerance are ties, which count towards p


@dataclass(frozen=True)
class RankRange:
    """A system's rank, rank range and cluster. All fields are 1-based."""

    rank: int  # equal scores have equal ranks
    best: int  # 1 + the number of significantly better systems
    worst: int  # the system count - the number of significantly worse systems
    cluster: int  # each system of a cluster is significantly better than all in later clusters


def resample(
    metric: Metric,
    statistics: Statistics,
    *,
    resamples: int = DEFAULT_RESAMPLE_COUNT,
    seed: int = DEFAULT_SEED,
) -> Floats:
    """Return bootstrap scores. Systems with the same segment count and `seed` are paired."""
    segment_count = len(statistics)
    get_weights = (
        _get_cached_bootstrap_weights
        if segment_count * resamples <= _MAX_CACHED_CELLS
        else _generate_bootstrap_weights
    )
    blocks = get_weights(segment_count, resamples, seed)
    samples = np.concatenate(
        [metric.aggregate(statistics, weights.astype(np.float64)) for weights in blocks]
    )
    # A count of distinct items is biased low, since each sample omits a third of the segments.
    score, (low, high) = metric.score(statistics), interval(samples)
    is_biased = not low - _TIE_TOLERANCE <= score <= high + _TIE_TOLERANCE
    return samples + (score - samples.mean()) if is_biased else samples


def interval(samples: Floats) -> tuple[float, float]:
    """Return the bounds of the central 95% of the bootstrap scores in `samples`."""
    sorted_samples, tail_count = np.sort(samples), len(samples) // 40
    return float(sorted_samples[tail_count]), float(sorted_samples[-1 - tail_count])


def pairwise_p(
    scores: ArrayLike, samples: ArrayLike, *, segments: int | None = None, first: int | None = None
) -> Floats:
    """Return two-sided paired bootstrap p-values for all pairs; `samples` holds `resample` rows.

    A p-value is the fraction of resampled differences that lie as far from their mean as the
    observed difference lies from zero. Very few segments have too little variance for that, so
    `segments`, their count, bounds p below by the probability that one system is better on all of
    them. With `first`, only that many rows are computed.
    """
    observed_scores, sample_rows = np.asarray(scores, np.float64), np.asarray(samples, np.float64)
    p_values = np.ones((len(observed_scores[:first]), len(observed_scores)))
    if len(observed_scores) < 2:
        return p_values
    centred_samples = (sample_rows - sample_rows.mean(axis=1, keepdims=True)).astype(np.float32)
    for row in range(len(p_values)):
        differences = np.abs(observed_scores[row + 1 :] - observed_scores[row])
        thresholds = (differences * (1 - 1e-6) - _TIE_TOLERANCE).astype(np.float32)
        deviations = centred_samples[row + 1 :] - centred_samples[row]
        is_below_threshold = np.abs(deviations, out=deviations) < thresholds[:, None]
        below_counts = np.bitwise_count(np.packbits(is_below_threshold, axis=1)).sum(axis=1)
        p_values[row, row + 1 :] = 1 - below_counts / (sample_rows.shape[1] + 1)
        p_values[row + 1 :, row] = p_values[row, row + 1 : len(p_values)]
    return p_values if segments is None else np.maximum(p_values, 0.5 ** (segments - 1))


def randomization_p(
    metric: Metric,
    first: Statistics,
    second: Statistics,
    *,
    trials: int = DEFAULT_TRIAL_COUNT,
    seed: int = DEFAULT_SEED,
) -> float:
    """Two-sided approximate randomization: each trial swaps segments between the two systems."""
    if len(first) != len(second):
        raise InputError(f"One system has {len(first)} segments, and the other {len(second)}.")
    segment_count, pooled_statistics = len(first), np.concatenate((first, second))
    threshold = abs(metric.score(first) - metric.score(second)) - _TIE_TOLERANCE
    generator, below_count = np.random.default_rng(seed), 0
    for row_count in _compute_block_sizes(2 * segment_count, trials):
        random_bytes = generator.integers(
            256, size=(row_count, segment_count // 8 + 1), dtype=np.uint8
        )
        swap_mask = np.unpackbits(random_bytes, axis=1, count=segment_count)
        weights = np.hstack((swap_mask, swap_mask ^ 1))
        first_scores, second_scores = (
            metric.aggregate(pooled_statistics, system_weights.astype(np.float64))
            for system_weights in (weights, weights ^ 1)
        )
        below_count += int(np.count_nonzero(np.abs(first_scores - second_scores) < threshold))
    return 1 - below_count / (trials + 1)


def places(
    scores: ArrayLike, p: ArrayLike, *, higher_is_better: bool, alpha: float = ALPHA
) -> list[RankRange]:
    """Return ranks, rank ranges and clusters, in the order of `scores`."""
    signed_scores = np.asarray(scores, np.float64) * (1 if higher_is_better else -1)
    system_count = len(signed_scores)
    if not system_count:
        return []
    is_better = signed_scores[:, None] > signed_scores
    is_significant = is_better & (np.asarray(p) < alpha)
    order = np.argsort(-signed_scores, kind="stable")
    # A cluster ends where every system so far is significantly better than every later one.
    last_insignificant_indices = (
        system_count - 1 - np.argmin(is_significant[order][:, order[::-1]], axis=1)
    )
    is_cluster_end = np.maximum.accumulate(last_insignificant_indices) == np.arange(system_count)
    clusters = np.empty(system_count, np.int64)
    clusters[order] = 1 + np.cumsum(is_cluster_end) - is_cluster_end
    columns = (
        1 + is_better.sum(axis=0),
        1 + is_significant.sum(axis=0),
        system_count - is_significant.sum(axis=1),
        clusters,
    )
    return [RankRange(*row) for row in np.column_stack(columns).tolist()]


def _compute_block_sizes(column_count: int, row_count: int) -> list[int]:
    if column_count < 1 or row_count < 1:
        raise InputError("A significance test needs at least one segment and one sample.")
    block_size = max(16, _BLOCK_CELLS // column_count)
    return [min(block_size, row_count - start) for start in range(0, row_count, block_size)]


def _generate_bootstrap_weights(
    segment_count: int, resample_count: int, seed: int
) -> Iterator[NDArray[np.uint8]]:
    """Yield blocks of weights: one row per sample, with the draw count of each segment."""
    generator = np.random.default_rng(seed)
    for row_count in _compute_block_sizes(segment_count, resample_count):
        cell_indices = (
            generator.integers(segment_count, size=(row_count, segment_count))
            + segment_count * np.arange(row_count)[:, None]
        )
        yield (
            np.bincount(cell_indices.ravel(), minlength=cell_indices.size)
            .astype(np.uint8)
            .reshape(row_count, -1)
        )


@lru_cache(maxsize=2)
def _get_cached_bootstrap_weights(
    segment_count: int, resample_count: int, seed: int
) -> list[NDArray[np.uint8]]:
    return list(_generate_bootstrap_weights(segment_count, resample_count, seed))
