"""The compound splitters. The recipe's `[compounds]` table chooses the method."""

from pathlib import Path

from evaluation.baselines.base import Training
from evaluation.baselines.preprocessing.compounds import CompoundSplittingModel
from evaluation.baselines.preprocessing.guided_compounds import learn_splitter
from evaluation.baselines.recipe import CompoundSettings, check_recipe
from evaluation.baselines.serialization import load_step, save_step
from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.kinds.segmentation.baselines.segmenter import segment_file
from evaluation.kinds.segmentation.baselines.training_data import TrainingData

_MODEL_FILE = "splitter.json"


class CompoundSplitter:
    def train(self, training: Training, model: Path) -> None:
        settings = check_recipe(training.recipe).compounds or CompoundSettings()
        data = TrainingData.from_corpora(training.corpora)
        text, translation = data.text, data.parallel[1]
        if settings.method != "frequency":
            if not translation:
                raise InputError(
                    f"The {settings.method} method needs a corpus of two files: "
                    "a text and its translation."
                )
            text = data.parallel[0]
        training.report(0.1, "Counting words")
        save_step(learn_splitter(text, translation, settings), model / _MODEL_FILE)

    def run(self, model: Path, source: File) -> File:
        splitter = load_step(CompoundSplittingModel, model / _MODEL_FILE)
        return segment_file(source, lambda words: list(map(splitter.split_compound, words)))


SYSTEM = CompoundSplitter()
