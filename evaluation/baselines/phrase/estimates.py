"""The phrase table and language models that are estimated from an aligned bitext."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from evaluation.baselines import serialization
from evaluation.baselines.alignment import Alignment
from evaluation.baselines.phrase.streams import Streams, build_streams
from evaluation.baselines.phrase.table import PhraseTable, build_table
from evaluation.baselines.tokenized.vocabulary import Sentences, Vocabulary

FORMAT_VERSION = 2
_MIN_CORPUS_FIT = 0.01


@dataclass(frozen=True)
class ModelEstimates:
    vocabulary: Vocabulary  # of both sides
    table: PhraseTable
    streams: Streams

    @classmethod
    def from_alignment(
        cls, alignment: Alignment, corpus_sizes: Sequence[int], dev: Sentences = ()
    ) -> Self:
        """`corpus_sizes` has each corpus's sentence pair count. `dev` is target-language text."""
        vocabulary = alignment.vocabulary
        streams, weights = build_streams(alignment, corpus_sizes, vocabulary.encode_sentences(dev))
        corpus_indices = np.repeat(np.arange(len(corpus_sizes)), corpus_sizes)
        corpus_indices = np.repeat(corpus_indices, alignment.target.lengths)
        corpus_fit = (
            weights
            * len(corpus_indices)
            / np.maximum(np.bincount(corpus_indices, minlength=len(weights)), 1)
        )
        return cls(
            vocabulary,
            build_table(alignment, np.maximum(corpus_fit, _MIN_CORPUS_FIT)[corpus_indices]),
            streams,
        )

    def save_files(self, directory: Path, name: str) -> None:
        arrays = vars(self.table) | vars(self.streams)
        serialization.save_arrays(
            directory, name, FORMAT_VERSION, {"words": self.vocabulary.words}, arrays
        )

    @classmethod
    def from_directory(cls, directory: Path, name: str) -> Self:
        metadata, arrays = serialization.load_arrays(directory, name, FORMAT_VERSION)
        return cls(
            Vocabulary(metadata["words"]),
            PhraseTable(*(arrays[field.name] for field in fields(PhraseTable))),
            Streams(*(arrays[field.name] for field in fields(Streams))),
        )
