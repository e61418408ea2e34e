"""Support-vector regression on features of the text, and on the MT system's own scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evaluation.arrays import Floats
from evaluation.baselines import serialization
from evaluation.baselines.base import Training
from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.kinds.quality_estimation.baselines.features import FeatureExtractor
from evaluation.kinds.quality_estimation.baselines.regression import SvrModel
from evaluation.kinds.quality_estimation.baselines.text import tokenize_pairs
from evaluation.kinds.quality_estimation.pairs import SentencePair
from evaluation.kinds.quality_estimation.training_data import TrainingData, read_pairs, write_scores

FORMAT = 1
_FEATURE_TIME_FRACTION = 0.6  # of the training time
_BLOCK_SIZE = 2000  # pairs per call of `extract_features`, which bounds memory


@dataclass(frozen=True)
class SvrSystem:
    is_black_box: bool = False

    def train(self, training: Training, model: Path) -> None:
        data = TrainingData.from_corpora(training.corpora, training.direction)
        dev = (
            TrainingData.from_corpora([training.dev], training.direction) if training.dev else None
        )
        uses_model_score = not self.is_black_box and any(
            pair.model_score is not None for pair in data.pairs
        )
        model_scores = _build_model_score_columns(
            data.pairs, "Some of the training data", uses_model_score=uses_model_score
        )
        extractor, features = FeatureExtractor.train_with_features(
            data, lambda progress, stage: training.report(_FEATURE_TIME_FRACTION * progress, stage)
        )
        held_out = None
        if dev:
            dev_features = _build_feature_matrix(
                extractor, dev.pairs, "The dev data", uses_model_score
            )
            held_out = dev_features, np.array(dev.labels)
        regression = SvrModel.from_examples(
            (np.hstack((features, model_scores)), np.array(data.labels)),
            held_out,
            lambda progress, stage: training.report(
                1 - (1 - _FEATURE_TIME_FRACTION) * (1 - progress), stage
            ),
        )
        extractor.save_models(model)
        serialization.save_arrays(
            model, "regression", FORMAT, {"uses_model_score": uses_model_score}, vars(regression)
        )

    def run(self, model: Path, source: File) -> File:
        pairs = read_pairs(source)
        metadata, arrays = serialization.load_arrays(model, "regression", FORMAT)
        features = _build_feature_matrix(
            FeatureExtractor.from_directory(model), pairs, source.name, metadata["uses_model_score"]
        )
        return write_scores(SvrModel(**arrays).predict_labels(features).tolist())


def _build_feature_matrix(
    extractor: FeatureExtractor,
    pairs: Sequence[SentencePair],
    data_name: str,
    uses_model_score: bool,
) -> Floats:
    model_scores = _build_model_score_columns(pairs, data_name, uses_model_score=uses_model_score)
    blocks = (pairs[start : start + _BLOCK_SIZE] for start in range(0, len(pairs), _BLOCK_SIZE))
    features = np.vstack([extractor.extract_features(tokenize_pairs(block)) for block in blocks])
    return np.hstack((features, model_scores))


def _build_model_score_columns(
    pairs: Sequence[SentencePair], data_name: str, *, uses_model_score: bool
) -> Floats:
    if not uses_model_score:
        return np.empty((len(pairs), 0))
    if any(pair.model_score is None for pair in pairs):
        raise InputError(
            f"{data_name} has no model_score column, and the model learns from it. "
            "Add the column, or train svr-black-box."
        )
    # The column is duplicated to give the strongest feature more weight in the kernel.
    return np.array([[pair.model_score] * 2 for pair in pairs])


SYSTEM = SvrSystem()
BLACK_BOX = SvrSystem(is_black_box=True)
