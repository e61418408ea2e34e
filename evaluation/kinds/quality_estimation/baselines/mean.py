"""Predict the mean training label for every translation: the baseline for MAE and RMSE."""

from pathlib import Path
from statistics import fmean

from evaluation.baselines.base import Training
from evaluation.baselines.serialization import read_json, write_json
from evaluation.corpus import File
from evaluation.kinds.quality_estimation.training_data import TrainingData, read_pairs, write_scores

_MODEL_FILE = "mean.json"


class MeanSystem:
    def train(self, training: Training, model: Path) -> None:
        labels = TrainingData.from_corpora(training.corpora, training.direction).labels
        write_json(model / _MODEL_FILE, fmean(labels))

    def run(self, model: Path, source: File) -> File:
        return write_scores([read_json(model / _MODEL_FILE, float)] * len(read_pairs(source)))


SYSTEM = MeanSystem()
