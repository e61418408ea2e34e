"""A segmenter that learns from gold answers to label each character with an edit."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from evaluation.arrays import Integers
from evaluation.baselines import serialization
from evaluation.baselines.base import Training
from evaluation.corpus import File
from evaluation.kinds.segmentation.baselines import tagging
from evaluation.kinds.segmentation.baselines.edits import KEEP, WORD_START, apply_edits, find_edits
from evaluation.kinds.segmentation.baselines.segmenter import segment_file
from evaluation.kinds.segmentation.baselines.training_data import (
    TrainingData,
    fold_case,
    is_case_significant,
)
from evaluation.tokens import build_consecutive_spans

FORMAT = 1
_DEFAULT_EDITS = (KEEP, f"{KEEP} ")  # candidates for every character, known or unknown
_DEFAULT_LABELS = range(len(_DEFAULT_EDITS))
_EPOCH_COUNT = 10


@dataclass(frozen=True)
class EditSegmenter:
    edits: list[str]
    alphabet: str
    candidates: Integers  # a row of labels per character of `alphabet`, then one for all others
    weights: tagging.Weights
    cased: bool

    @classmethod
    def from_examples(cls, examples: Sequence[tuple[str, Sequence[str]]]) -> Self:
        words = [word for word, _ in examples]
        cased = is_case_significant(words)
        fold_word = partial(fold_case, cased=cased)
        gold_edits = [
            edit
            for word, morphs in examples
            for edit in find_edits(fold_word(word), list(map(fold_word, morphs)))
        ]
        text = _join_words(words, cased=cased)
        frequent_edits = [edit for edit, _ in Counter(gold_edits).most_common()]
        edits = list(dict.fromkeys([*_DEFAULT_EDITS, *frequent_edits]))
        label_by_edit = {edit: label for label, edit in enumerate(edits)}
        labelled_text = list(zip(text, map(label_by_edit.__getitem__, gold_edits), strict=True))
        labels_by_character = _select_candidates(labelled_text)
        candidates = np.full((len(labels_by_character) + 1, tagging.MAX_CANDIDATES), -1)
        label_lists = [*labels_by_character.values(), _DEFAULT_LABELS]
        for row, labels in zip(candidates, label_lists, strict=True):
            row[: len(labels)] = labels
        alphabet = "".join(labels_by_character)
        # An edit too rare to be a candidate is never predicted, so it is relabelled as `KEEP`.
        gold = [
            label if label in labels_by_character.get(character, _DEFAULT_LABELS) else 0
            for character, label in labelled_text
        ]
        encoded = _encode_words(words, text, alphabet, candidates)
        weights = tagging.train_weights(encoded, np.array(gold), _EPOCH_COUNT)
        return cls(edits, alphabet, candidates, weights, cased)

    def segment_words(self, words: Sequence[str]) -> list[list[str]]:
        text = _join_words(words, cased=self.cased)
        encoded = _encode_words(words, text, self.alphabet, self.candidates)
        labels = tagging.predict_labels(encoded, self.weights)
        edits = [self.edits[label] for label in labels.tolist()]
        return [
            apply_edits(word, edits[start:end]) or [word]
            for word, (start, end) in zip(words, encoded.spans.tolist(), strict=True)
        ]

    def save_model(self, directory: Path) -> None:
        slots = np.flatnonzero(self.weights).astype(np.int32)
        arrays: serialization.Arrays = {
            "choices": self.candidates,
            "slots": slots,
            "weights": self.weights[slots],
        }
        metadata = {"edits": self.edits, "alphabet": self.alphabet, "cased": self.cased}
        serialization.save_arrays(directory, "tagger", FORMAT, metadata, arrays)

    @classmethod
    def from_directory(cls, directory: Path) -> Self:
        metadata, arrays = serialization.load_arrays(directory, "tagger", FORMAT)
        weights = np.zeros(tagging.TABLE_SIZE, np.float32)
        weights[arrays["slots"]] = arrays["weights"]
        return cls(
            metadata["edits"], metadata["alphabet"], arrays["choices"], weights, metadata["cased"]
        )


class SupervisedSystem:
    def train(self, training: Training, model: Path) -> None:
        answers = TrainingData.from_corpora(training.corpora).require_answers()
        training.report(0.1, f"Learning from {len(answers):,} words")
        examples = [(word, analyses[0]) for word, analyses in answers.items() if analyses]
        EditSegmenter.from_examples(examples).save_model(model)

    def run(self, model: Path, source: File) -> File:
        return segment_file(source, EditSegmenter.from_directory(model).segment_words)


SYSTEM = SupervisedSystem()


def _select_candidates(labelled_text: Sequence[tuple[str, int]]) -> dict[str, list[int]]:
    """Return the default and most frequent labels of each character that has a non-default one."""
    candidates: dict[str, list[int]] = defaultdict(lambda: list(_DEFAULT_LABELS))
    for (character, label), _ in Counter(labelled_text).most_common():
        if label not in _DEFAULT_LABELS and len(candidates[character]) < tagging.MAX_CANDIDATES:
            candidates[character].append(label)
    return candidates


def _join_words(words: Sequence[str], *, cased: bool) -> str:
    return "".join(WORD_START + fold_case(word, cased=cased) for word in words)


def _encode_words(
    words: Sequence[str], text: str, alphabet: str, candidates: Integers
) -> tagging.EncodedWords:
    row_indices = {character: index for index, character in enumerate(alphabet)}
    return tagging.EncodedWords(
        np.fromiter(map(ord, text), np.int64),
        build_consecutive_spans([len(word) + 1 for word in words]),
        np.fromiter((row_indices.get(character, len(alphabet)) for character in text), np.int64),
        candidates,
    )
