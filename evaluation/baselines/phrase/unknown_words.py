"""Translation of out-of-vocabulary words by copying, transliteration or a shared stem."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from rapidfuzz.distance import Prefix

from evaluation.baselines import serialization
from evaluation.baselines.alignment import Alignment
from evaluation.baselines.phrase.estimates import FORMAT_VERSION, ModelEstimates
from evaluation.baselines.phrase.options import UnknownWordOption
from evaluation.baselines.phrase.transliteration import (
    is_cognate_pair,
    train_character_model,
    transliterate_words,
)

_COPY, _COGNATE, _NON_COGNATE = range(3)
_MIN_LEXICON_PROBABILITY = 0.3  # the minimum fraction of a source word's links
_MAX_RARE_COUNT = 2
# Related words share a prefix of at least the stem length, and differ only in a short suffix.
_MIN_STEM_LENGTH, _MAX_SUFFIX_LENGTH = 5, 3
_LEXICON_WINDOW = 3


@dataclass(frozen=True)
class UnknownWordModel:
    """Estimates how unknown words translate from the rare words of the training text."""

    log_probabilities: list[list[float]]  # indexed by [is title case][translation type]
    lexicon: list[list[str]]  # sorted pairs of a source word and a translation
    character_model: ModelEstimates | None

    @classmethod
    def from_alignment(cls, alignment: Alignment) -> Self:
        lexicon = sorted(
            (source, target)
            for source, targets in alignment.lexicon(_MIN_LEXICON_PROBABILITY).items()
            for target in targets
            if _is_regular_word(source) and target.isalpha()
        )
        counts = np.bincount(alignment.source.ids)
        type_counts = np.ones((2, 3))
        for source, target in lexicon:
            if counts[alignment.vocabulary.ids[source]] <= _MAX_RARE_COUNT:
                changed_type = _COGNATE if is_cognate_pair(source, target) else _NON_COGNATE
                type_counts[int(source.istitle()), _COPY if source == target else changed_type] += 1
        log_probabilities = np.log(type_counts / type_counts.sum(axis=1, keepdims=True))
        return cls(
            log_probabilities.tolist(), list(map(list, lexicon)), train_character_model(lexicon)
        )

    def generate_options(self, words: Sequence[str]) -> Iterator[UnknownWordOption]:
        for word in words:
            yield self._make_option(word, word, _COPY)
        regular_words = list(filter(_is_regular_word, words))
        for word in regular_words:
            for target in self._translate_by_stem(word):
                yield self._make_option(word, target, _NON_COGNATE)
        if self.character_model:
            transliterations = transliterate_words(regular_words, self.character_model)
            for word, target, log_probability in transliterations:
                yield self._make_option(word, target, _COGNATE, log_probability)

    def _make_option(
        self, word: str, target: str, translation_type: int, log_probability: float = 0
    ) -> UnknownWordOption:
        prior = self.log_probabilities[word.istitle()][translation_type]
        features = {
            "guess chance": prior + log_probability,
            "respelled": translation_type == _COGNATE,
            "by stem": translation_type == _NON_COGNATE,
        }
        return UnknownWordOption(word, target, features)

    def _translate_by_stem(self, word: str) -> Iterator[str]:
        index = bisect(self.lexicon, [word])
        neighbours = self.lexicon[max(index - _LEXICON_WINDOW, 0) : index + _LEXICON_WINDOW]
        for source, target in neighbours:
            prefix_length = Prefix.similarity(word, source)
            suffix_length = max(len(word), len(source)) - prefix_length
            if prefix_length >= _MIN_STEM_LENGTH and suffix_length <= _MAX_SUFFIX_LENGTH:
                yield target

    def save_files(self, directory: Path) -> None:
        metadata = {
            "chances": self.log_probabilities,
            "lexicon": self.lexicon,
            "spells": bool(self.character_model),
        }
        serialization.save_arrays(directory, "guesses", FORMAT_VERSION, metadata, {})
        if self.character_model:
            self.character_model.save_files(directory, "letters")

    @classmethod
    def from_directory(cls, directory: Path) -> Self:
        metadata = serialization.load_arrays(directory, "guesses", FORMAT_VERSION)[0]
        character_model = (
            ModelEstimates.from_directory(directory, "letters") if metadata["spells"] else None
        )
        return cls(metadata["chances"], metadata["lexicon"], character_model)


def _is_regular_word(word: str) -> bool:
    """Acronyms, identifiers and very short or long words are not regular, and are only copied."""
    return 4 <= len(word) <= 30 and word.isalpha() and word[1:] == word[1:].lower()
