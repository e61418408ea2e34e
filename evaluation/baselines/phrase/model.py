"""Training, storing and running a phrase-based model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from evaluation.arrays import Floats
from evaluation.baselines import serialization
from evaluation.baselines.alignment import MAX_WORDS, align
from evaluation.baselines.base import ProgressCallback
from evaluation.baselines.phrase.batches import iterate_batches
from evaluation.baselines.phrase.decoder import decode_options
from evaluation.baselines.phrase.dev_set import (
    BleuTokenizer,
    select_dev_pairs,
    tokenize_joined_words,
    tune_weights,
)
from evaluation.baselines.phrase.estimates import FORMAT_VERSION, ModelEstimates
from evaluation.baselines.phrase.features import DEFAULT_WEIGHTS, FEATURE_NAMES
from evaluation.baselines.phrase.options import TranslationOptions, WordPredicate, collect_options
from evaluation.baselines.phrase.search import BeamSettings
from evaluation.baselines.phrase.unknown_words import UnknownWordModel
from evaluation.baselines.tokenized.vocabulary import Bitext, Sentences, require_parallel
from evaluation.errors import InputError


@dataclass(frozen=True)
class PhraseModel:
    estimates: ModelEstimates
    unknown_word_model: UnknownWordModel
    weights: Floats

    def translate_sentences(
        self, sentences: Sentences, *, is_verbatim: WordPredicate | None = None
    ) -> list[list[str]]:
        """Words for which `is_verbatim` is true are not changed, dropped or inserted."""
        translations: list[list[str]] = [[] for _ in sentences]
        for rows, chunks in iterate_batches(sentences):
            options = self.collect_options(chunks, is_verbatim)
            derivations = decode_options(
                options, self.estimates.streams.models, self.weights, BeamSettings()
            )
            for row, words in zip(rows, derivations.get_words(), strict=True):
                translations[row] += words
        return translations

    def collect_options(
        self, sentences: Sentences, is_verbatim: WordPredicate | None = None
    ) -> TranslationOptions:
        return collect_options(
            sentences, self.estimates, is_verbatim, self.unknown_word_model.generate_options
        )

    def save_files(self, directory: Path) -> None:
        weights = dict(zip(FEATURE_NAMES, self.weights.tolist(), strict=True))
        serialization.save_arrays(directory, "weights", FORMAT_VERSION, {"weights": weights}, {})
        self.estimates.save_files(directory, "phrase")
        self.unknown_word_model.save_files(directory)


def load_model(directory: Path) -> PhraseModel:
    estimates = ModelEstimates.from_directory(directory, "phrase")
    weights = serialization.load_arrays(directory, "weights", FORMAT_VERSION)[0]["weights"]
    return PhraseModel(
        estimates,
        UnknownWordModel.from_directory(directory),
        np.array([weights[name] for name in FEATURE_NAMES]),
    )


def train_model(
    corpora: Sequence[Bitext],
    dev: Bitext | None,
    directory: Path,
    report: ProgressCallback,
    *,
    is_verbatim: WordPredicate | None = None,
    tokenize_for_bleu: BleuTokenizer = tokenize_joined_words,
) -> None:
    """Write a model to `directory`. Pass the `is_verbatim` that it will translate with."""
    dev = dev or ([], [])
    for bitext in (*corpora, dev):
        require_parallel(*bitext)
    report(0.0, "Aligning words")
    alignment = align(*(list(chain(*(corpus[side] for corpus in corpora))) for side in (0, 1)))
    if not len(alignment.source_indices):
        raise InputError(
            f"The training data has no usable pair of lines with 1 to {MAX_WORDS} words each."
        )
    report(0.25, "Estimating the phrase table and language models")
    estimates = ModelEstimates.from_alignment(
        alignment, [len(sources) for sources, _ in corpora], dev[1]
    )
    report(0.45, "Learning to guess unknown words")
    model = PhraseModel(estimates, UnknownWordModel.from_alignment(alignment), DEFAULT_WEIGHTS)
    sources, references = select_dev_pairs(dev)
    if sources:
        weights = tune_weights(
            model.collect_options(sources, is_verbatim),
            estimates.streams.models,
            references,
            tokenize_for_bleu,
            lambda progress, stage: report(0.5 + progress / 2, stage),
        )
        model = replace(model, weights=weights)
    model.save_files(directory)
