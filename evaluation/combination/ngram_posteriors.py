"""The posterior probability that each n-gram of the outputs occurs in the reference.

Untuned, it is the fraction of systems that contain the n-gram. Tuned, it is a logistic regression
on which systems contain it and on its residuals in the other dev segments.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Floats, Integers
from evaluation.baselines.tokenized.ngrams import ABSENT
from evaluation.combination.pool import NgramLevel, OutputPool

type Posteriors = list[Floats]  # by order, one value per n-gram occurrence
type FeatureMatrix = NDArray[Any]  # indexed by [feature, occurrence]

_L2_PENALTY = 20.0  # keeps a model from a small dev set close to plain voting
_NEWTON_STEPS = 6
# A clearly best system tends to stay best in other domains, where the regression transfers poorly.
# Its vote is interpolated into every posterior, with a capped weight per BLEU point of margin.
_BEST_SYSTEM_WEIGHT_PER_BLEU = 0.025
_MAX_BEST_SYSTEM_WEIGHT = 0.1


def compute_vote_fractions(pool: OutputPool) -> Posteriors:
    return [level.votes.mean(axis=1) for level in pool.levels]


@dataclass(frozen=True)
class _ResidualStatistics:
    """For each dev n-gram, the sums of the vote model's residuals and of their variances."""

    hashes: Integers
    residuals: Floats
    variances: Floats


@dataclass(frozen=True)
class _OrderModel:
    statistics: _ResidualStatistics
    weights: Floats


@dataclass(frozen=True)
class PosteriorModel:
    orders: list[_OrderModel]
    best_system_index: int  # by BLEU on dev
    best_system_weight: float

    @classmethod
    def fit_to_references(
        cls, pool: OutputPool, references: Sequence[Sequence[str]], scores: Sequence[float]
    ) -> tuple[Self, Posteriors]:
        """Return the model, and posteriors for `pool` from leave-one-segment-out residuals.

        `scores` has each system's BLEU.
        """
        labels_by_order = pool.match_references(references)
        orders = []
        logits: list[Floats] = []
        agreement = _compute_agreement(pool)
        for level, occurrence_hashes, labels in zip(
            pool.levels, pool.hash_occurrences(), labels_by_order, strict=True
        ):
            vote_features = _build_vote_features(pool, level, agreement)
            vote_weights = _fit_logistic_regression(vote_features, labels)
            expected = _apply_sigmoid(vote_weights @ vote_features)
            hashes, ngram_indices = np.unique(occurrence_hashes, return_inverse=True)
            parts = (labels - expected, expected * (1 - expected))
            statistics = _ResidualStatistics(
                hashes, *(np.bincount(ngram_indices, part).astype(float) for part in parts)
            )
            residuals, variances = (
                total[ngram_indices] - np.bincount(level.ngrams, part)[level.ngrams]
                for total, part in zip(
                    (statistics.residuals, statistics.variances), parts, strict=True
                )
            )
            features = _build_all_features(pool, level, vote_features, residuals, variances, logits)
            weights = _fit_logistic_regression(features, labels)
            logits.append(weights @ features)
            orders.append(_OrderModel(statistics, weights))
        second_score, best_score = sorted(scores)[-2:]
        model = cls(
            orders,
            scores.index(best_score),
            min(
                _BEST_SYSTEM_WEIGHT_PER_BLEU * (best_score - second_score), _MAX_BEST_SYSTEM_WEIGHT
            ),
        )
        return model, model._convert_logits(pool, logits)

    def predict_posteriors(self, pool: OutputPool) -> Posteriors:
        logits: list[Floats] = []
        agreement = _compute_agreement(pool)
        for order_model, level, hashes in zip(
            self.orders, pool.levels, pool.hash_occurrences(), strict=True
        ):
            ngram_indices = _find_indices(order_model.statistics.hashes, hashes)
            residuals, variances = (
                np.append(total, 0)[ngram_indices]
                for total in (order_model.statistics.residuals, order_model.statistics.variances)
            )
            vote_features = _build_vote_features(pool, level, agreement)
            logits.append(
                order_model.weights
                @ _build_all_features(pool, level, vote_features, residuals, variances, logits)
            )
        return self._convert_logits(pool, logits)

    def _convert_logits(self, pool: OutputPool, logits: Sequence[Floats]) -> Posteriors:
        return [
            (1 - self.best_system_weight) * _apply_sigmoid(order_logits)
            + self.best_system_weight * level.votes[:, self.best_system_index]
            for order_logits, level in zip(logits, pool.levels, strict=True)
        ]


def _find_indices(keys: Integers, queries: Integers) -> Integers:
    """Return the index of each of `queries` in the sorted `keys`, or ABSENT."""
    if not len(keys):
        return np.full(len(queries), ABSENT)
    indices = np.minimum(np.searchsorted(keys, queries), len(keys) - 1)
    return np.where(keys[indices] == queries, indices, ABSENT)


def _compute_agreement(pool: OutputPool) -> Floats:
    """Return, by segment and system, the mean vote fraction of the output's bigrams."""
    level = pool.levels[1]
    vote_fractions = np.where(
        level.occurrences == ABSENT, 0, level.votes.mean(axis=1)[level.occurrences]
    )
    totals = np.bincount(pool.rows, vote_fractions).reshape(pool.segment_count, -1)
    return totals / (pool.lengths + 1)


def _build_vote_features(pool: OutputPool, level: NgramLevel, agreement: Floats) -> FeatureMatrix:
    segments = pool.segments[level.positions]
    vote_fraction = level.votes.mean(axis=1)
    mean_agreement = agreement.mean(axis=1)
    centrality = (level.votes * (agreement - mean_agreement[:, None])[segments]).sum(axis=1)
    columns = [
        np.ones(len(vote_fraction)),
        4 * vote_fraction,
        4 * vote_fraction**2,
        np.log(np.maximum(vote_fraction, 1e-3)),
        vote_fraction == 1,
        level.repeat_indices > 0,
        3 * mean_agreement[segments],
        3 * mean_agreement[segments] * vote_fraction,
        3 * centrality,
        np.log(pool.lengths.mean(axis=1) + 1)[segments],
    ]
    return np.vstack((np.array(columns, np.float32), level.votes.T), dtype=np.float32)


def _build_all_features(
    pool: OutputPool,
    level: NgramLevel,
    vote_features: FeatureMatrix,
    residuals: Floats,
    variances: Floats,
    logits: Sequence[Floats],
) -> FeatureMatrix:
    """Append the residuals at two shrinkage levels, and the prefix's and suffix's logits."""
    columns = [
        residuals / (variances + 0.3),
        residuals / (variances + 3),
        np.log1p(np.abs(variances)),
    ]
    if logits:
        lower_occurrences = pool.levels[len(logits) - 1].occurrences
        prefix_logits, suffix_logits = (
            logits[-1][lower_occurrences[level.positions + offset]] for offset in (0, 1)
        )
        columns += [
            np.minimum(prefix_logits, suffix_logits),
            np.maximum(prefix_logits, suffix_logits),
        ]
    return np.vstack((vote_features, np.array(columns, np.float32)))


def _fit_logistic_regression(features: FeatureMatrix, labels: NDArray[np.bool_]) -> Floats:
    """Fit an L2-regularized logistic regression by Newton's method."""
    weights: FeatureMatrix = np.zeros(len(features), np.float32)
    # The first two features, the intercept and the vote fraction, are barely regularized.
    penalty = np.diag(np.r_[0.1, 0.1, np.full(len(features) - 2, _L2_PENALTY)])
    for _ in range(_NEWTON_STEPS):
        probabilities = _apply_sigmoid(weights @ features)
        hessian = (features * (probabilities * (1 - probabilities))) @ features.T + penalty
        gradient = features @ (labels - probabilities) - penalty @ weights
        weights = weights + np.linalg.solve(hessian, gradient).astype(np.float32)
    return weights


def _apply_sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)
