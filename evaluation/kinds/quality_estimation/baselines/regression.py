"""Support-vector regression. scikit-learn fits it, and only its arrays are stored."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evaluation.arrays import Floats
from evaluation.baselines.base import ProgressCallback
from evaluation.kinds.quality_estimation.metrics import METRICS

type Examples = tuple[Floats, Floats]  # features and labels

MAX_EXAMPLES = 15_000  # larger data is subsampled evenly, as training time is quadratic
# (C, gamma times the feature count, epsilon). The first is used if held-out data is too small.
_HYPERPARAMETERS = ((1, 0.1, 0.3), (1, 0.3, 0.3), (3, 0.1, 0.3), (1, 0.03, 0.7), (0.3, 0.03, 1.0))
_MIN_HELD_OUT_EXAMPLES = 30
_MAX_Z_SCORE = 5  # so that one outlier feature cannot dominate the kernel distance
_BLOCK_SIZE = 256


@dataclass(frozen=True)
class SvrModel:
    """The field names are part of a model's file names."""

    centre: Floats  # each feature's mean
    spread: Floats  # each feature's standard deviation
    gamma: Floats
    vectors: Floats
    weights: Floats
    bias: Floats
    bounds: Floats  # the minimum and maximum label

    @classmethod
    def from_examples(cls, train: Examples, dev: Examples | None, report: ProgressCallback) -> Self:
        """Select the hyperparameters by Pearson on `dev`, or else on a fifth of `train`."""
        features, labels = train
        is_held_out = np.arange(len(labels)) % 5 == 4
        fit_examples = train if dev else (features[~is_held_out], labels[~is_held_out])
        held_out = dev or (features[is_held_out], labels[is_held_out])
        if len(held_out[1]) < _MIN_HELD_OUT_EXAMPLES:
            return cls._fit_svr(train, *_HYPERPARAMETERS[0])
        scores, trial_count = [], len(_HYPERPARAMETERS)
        for index, hyperparameters in enumerate(_HYPERPARAMETERS):
            predictions = cls._fit_svr(fit_examples, *hyperparameters).predict_labels(held_out[0])
            scores.append(METRICS["pearson"].score(np.column_stack((predictions, held_out[1]))))
            stage = f"Settings {index + 1} of {trial_count}: held-out Pearson {scores[-1]:.3f}"
            report((index + 1) / (trial_count + 1), stage)
        return cls._fit_svr(train, *_HYPERPARAMETERS[np.argmax(scores)])

    @classmethod
    def _fit_svr(cls, examples: Examples, cost: float, gamma: float, epsilon: float) -> Self:
        from sklearn.svm import SVR  # slow to load, and prediction does not need it

        features, labels = (part[:: -(-len(part) // MAX_EXAMPLES)] for part in examples)
        means, deviations = features.mean(axis=0), features.std(axis=0)
        label_scale = labels.std() or 1
        deviations[deviations < 1e-9] = np.inf  # a constant feature is standardized to 0
        svr = SVR(C=cost, gamma=gamma / len(means), epsilon=epsilon)
        standardized = _standardize_features(features, means, deviations)
        svr.fit(standardized, (labels - labels.mean()) / label_scale)
        return cls(
            means,
            deviations,
            np.array([svr.gamma]),
            svr.support_vectors_,
            label_scale * svr.dual_coef_[0],
            label_scale * svr.intercept_ + labels.mean(),
            np.array([labels.min(), labels.max()]),
        )

    def predict_labels(self, features: Floats) -> Floats:
        points = _standardize_features(features, self.centre, self.spread)
        norms = np.square(self.vectors).sum(axis=1)
        sums = []
        for block in np.split(points, range(_BLOCK_SIZE, len(points), _BLOCK_SIZE)):
            distances = np.square(block).sum(axis=1)[:, None] + norms - 2 * block @ self.vectors.T
            sums.append(np.exp(-self.gamma * distances) @ self.weights)
        return np.clip(np.concatenate(sums) + self.bias, *self.bounds)


def _standardize_features(features: Floats, means: Floats, deviations: Floats) -> Floats:
    return np.clip((features - means) / deviations, -_MAX_Z_SCORE, _MAX_Z_SCORE)
