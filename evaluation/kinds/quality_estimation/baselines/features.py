"""Extract all features of a sentence pair, and train the models that they need."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from evaluation.arrays import Floats, Mask
from evaluation.baselines import serialization
from evaluation.baselines.base import ProgressCallback
from evaluation.baselines.tokenized.vocabulary import Vocabulary
from evaluation.kinds.quality_estimation.baselines.adequacy import AdequacyModel, align_stems
from evaluation.kinds.quality_estimation.baselines.fluency import FluencyModel
from evaluation.kinds.quality_estimation.baselines.ngrams import RidgeModel, count_ngrams
from evaluation.kinds.quality_estimation.baselines.surface import compute_surface_features
from evaluation.kinds.quality_estimation.baselines.text import (
    ParallelText,
    select_pairs,
    tokenize_pairs,
)
from evaluation.kinds.quality_estimation.training_data import TrainingData

FORMAT = 1
_FOLD_COUNT = 5
_SIDES = ("source", "target")


@dataclass(frozen=True)
class FeatureExtractor:
    fluency: list[FluencyModel]  # one for each of `_SIDES`
    adequacy: AdequacyModel
    ridge: RidgeModel

    @classmethod
    def train_with_features(
        cls, data: TrainingData, report: ProgressCallback
    ) -> tuple[FeatureExtractor, Floats]:
        """Return an extractor trained on `data`, and out-of-fold features of `data.pairs`.

        Folds are split by source sentence. In-sample features would show far higher fluency and
        adequacy than those of unseen translations.
        """
        pairs, labelled_count = data.pairs + data.parallel, len(data.pairs)
        text = tokenize_pairs(pairs)
        report(0.0, "Aligning words")
        alignment = align_stems(text)
        ngram_counts = count_ngrams(select_pairs(text, range(labelled_count)))
        labels = np.array(data.labels)
        labels = (labels - labels.mean()) / (labels.std() or 1)

        def train_extractor(row_mask: Mask) -> FeatureExtractor:
            labelled_indices = np.flatnonzero(row_mask[:labelled_count])
            sides = select_pairs(text, np.flatnonzero(row_mask).tolist())
            return cls(
                list(map(FluencyModel.from_side, sides)),
                AdequacyModel.from_alignment(alignment, row_mask),
                RidgeModel.from_counts(ngram_counts[labelled_indices], labels[labelled_indices]),
            )

        sources = ["".join(words) for words in text[0].words]
        folds = Vocabulary(sources).get_ids(sources) % _FOLD_COUNT
        fold_features = []
        for fold in np.unique(folds[:labelled_count]).tolist():
            stage = f"Computing features, part {fold + 1} of {_FOLD_COUNT}"
            report((fold + 1) / (_FOLD_COUNT + 2), stage)
            held_out = select_pairs(text, np.flatnonzero(folds[:labelled_count] == fold).tolist())
            fold_features.append(train_extractor(folds != fold).extract_features(held_out))
        features = np.empty((labelled_count, fold_features[0].shape[1]))
        features[np.argsort(folds[:labelled_count], kind="stable")] = np.concatenate(fold_features)
        return train_extractor(np.ones(len(pairs), bool)), features

    def extract_features(self, text: ParallelText) -> Floats:
        source, target = (
            model.compute_features(side) for model, side in zip(self.fluency, text, strict=True)
        )
        return np.hstack(
            (
                compute_surface_features(text),
                source,
                target,
                target - source,
                self.adequacy.compute_features(text),
                self.ridge.compute_features(count_ngrams(text)),
            )
        )

    def save_models(self, directory: Path) -> None:
        for name, model in zip(_SIDES, self.fluency, strict=True):
            model.save_models(directory, name)
        serialization.save_arrays(
            directory, "features", FORMAT, vars(self.adequacy), vars(self.ridge)
        )

    @classmethod
    def from_directory(cls, directory: Path) -> Self:
        metadata, arrays = serialization.load_arrays(directory, "features", FORMAT)
        fluency = [FluencyModel.from_directory(directory, name) for name in _SIDES]
        return cls(
            fluency, AdequacyModel(metadata["forward"], metadata["backward"]), RidgeModel(**arrays)
        )
