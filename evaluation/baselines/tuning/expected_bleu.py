"""Maximization of the BLEU of expected statistics (Rosti and others, 2011).

Unlike BLEU itself, this objective is smooth in the weights, so it needs no random restarts and is
deterministic.
"""

import numpy as np
import scipy  # imports submodules lazily, so decoding without tuning starts faster

from evaluation.arrays import Floats
from evaluation.baselines.tuning.pool import CandidatePool
from evaluation.metrics.formulas import compute_bleu

# A candidate's probability is proportional to exp(SOFTMAX_SCALE * score).
SOFTMAX_SCALE = 3.0
PRIOR_PENALTY = 3.0  # L2 penalty towards `prior`, divided by the dev segment count
STEP_PENALTY = 0.005  # L2 penalty towards the weights that produced the candidates
_MAX_EVALUATIONS = 25
# Test data has a different length ratio than dev. Averaging smooths the brevity penalty.
_LENGTH_FACTORS = np.linspace(0.98, 1.02, 9)


def optimize_weights(pool: CandidatePool, weights: Floats, prior: Floats) -> Floats:
    """Return improved weights near `weights`. Scores should be on a log probability scale."""
    _, starts, candidate_counts = np.unique(pool.segments, return_index=True, return_counts=True)
    means = np.add.reduceat(pool.features, starts) / candidate_counts[:, None].astype(np.float32)
    features = pool.features - np.repeat(means, candidate_counts, axis=0)
    covariance = (features.T @ features).astype(np.float64) / len(features)
    # Distance is measured by the change in scores, so it is invariant to feature scale.
    metric = covariance + np.diag(0.1 * covariance.diagonal() + 1e-3)
    basis = np.linalg.inv(np.linalg.cholesky(metric)).T
    prior_step = np.linalg.solve(basis, prior - weights)
    prior_strength = PRIOR_PENALTY / len(starts)

    def compute_loss(step: Floats) -> tuple[float, Floats]:
        scores = features @ (SOFTMAX_SCALE * (weights + basis @ step)).astype(np.float32)
        scores -= np.repeat(np.maximum.reduceat(scores, starts), candidate_counts)
        probabilities = np.exp(np.maximum(scores, -40))
        probabilities /= np.repeat(np.add.reduceat(probabilities, starts), candidate_counts)
        expected_statistics = np.array(
            [
                probabilities[start : start + count] @ pool.statistics[start : start + count]
                for start, count in zip(starts, candidate_counts, strict=True)
            ],
            np.float64,
        )
        log_bleu, bleu_gradient = _compute_log_bleu(expected_statistics.sum(axis=0))
        gains = pool.statistics @ bleu_gradient.astype(np.float32)
        gains -= np.repeat(
            (expected_statistics @ bleu_gradient).astype(np.float32), candidate_counts
        )
        gradient = SOFTMAX_SCALE * ((probabilities * gains) @ features) @ basis
        prior_offset = step - prior_step
        penalty = prior_strength * prior_offset @ prior_offset + STEP_PENALTY * step @ step
        penalty_gradient = 2 * prior_strength * prior_offset + 2 * STEP_PENALTY * step
        return 100 * float(penalty - log_bleu), 100 * (penalty_gradient - gradient)

    options = {"maxfun": _MAX_EVALUATIONS, "ftol": 1e-5}
    result = scipy.optimize.minimize(
        compute_loss, np.zeros(len(weights)), jac=True, method="L-BFGS-B", options=options
    )
    return weights + basis @ result.x


def _compute_log_bleu(statistics: Floats) -> tuple[float, Floats]:
    """Return log BLEU and its gradient in `statistics`, add-one smoothed for tiny dev sets."""
    step = 1e-4
    points = 1 + statistics + step * np.vstack((np.zeros(len(statistics)), np.eye(len(statistics))))
    scaled_points = np.repeat(points, len(_LENGTH_FACTORS), axis=0)
    scaled_points[:, 1] *= np.tile(_LENGTH_FACTORS, len(points))
    values = np.log(compute_bleu(scaled_points) + 1e-300).reshape(len(points), -1).mean(axis=1)
    return values[0], (values[1:] - values[0]) / step
