"""Features from word-level and character-level language models."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from evaluation.arrays import Floats
from evaluation.baselines.language_model import UNKNOWN, LanguageModel
from evaluation.kinds.quality_estimation.baselines.text import TextSide

_WORD_ORDER, _CHARACTER_ORDER = 3, 5
_MAX_CHARACTER_SENTENCES = 30_000  # training sentences for the character model


@dataclass(frozen=True)
class FluencyModel:
    words: LanguageModel
    characters: LanguageModel

    @classmethod
    def from_side(cls, side: TextSide) -> Self:
        return cls(
            LanguageModel.train([side.words], order=_WORD_ORDER),
            LanguageModel.train([side.lines[:_MAX_CHARACTER_SENTENCES]], order=_CHARACTER_ORDER),
        )

    def compute_features(self, side: TextSide) -> Floats:
        ids = self.words.vocabulary.encode_sentences(side.words)
        row_indices = np.repeat(np.arange(len(side.words)), ids.lengths)
        unknown_counts = np.bincount(row_indices, ids.ids == UNKNOWN, len(side.words))
        return np.column_stack(
            (
                self.words.score(side.words) / (ids.lengths + 1),
                self.characters.score(side.lines) / [len(line) + 1 for line in side.lines],
                unknown_counts / (ids.lengths + 1),
            )
        )

    def save_models(self, directory: Path, side_name: str) -> None:
        self.words.save(directory, f"{side_name}_words")
        self.characters.save(directory, f"{side_name}_characters")

    @classmethod
    def from_directory(cls, directory: Path, side_name: str) -> Self:
        return cls(
            LanguageModel.load(directory, f"{side_name}_words"),
            LanguageModel.load(directory, f"{side_name}_characters"),
        )
