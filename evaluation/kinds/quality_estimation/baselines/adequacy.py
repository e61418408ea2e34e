"""Features of how many words on each side have a probable translation on the other."""

from dataclasses import dataclass, replace
from math import log
from typing import Self

import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import extractOne

from evaluation.arrays import Floats, Mask
from evaluation.baselines.alignment import MAX_WORDS, Alignment, align
from evaluation.baselines.preprocessing.sentences import Sentences
from evaluation.kinds.quality_estimation.baselines.text import ParallelText

type Lexicon = dict[str, dict[str, float]]

_STEM_LENGTH = 5  # characters
_MIN_PROBABILITY = 0.005
_MIN_COGNATE_SIMILARITY = 0.8  # Jaro-Winkler similarity


def align_stems(text: ParallelText) -> Alignment:
    return align(_truncate_words(text[0].words), _truncate_words(text[1].words))


@dataclass(frozen=True)
class AdequacyModel:
    """The field names are keys in a model's features.json."""

    forward: Lexicon
    backward: Lexicon

    @classmethod
    def from_alignment(cls, alignment: Alignment, row_mask: Mask) -> Self:
        """Estimate both lexicons from the links of the sentences in `row_mask`."""
        link_mask = np.repeat(row_mask, alignment.source.lengths)[alignment.source_indices]
        subset = replace(
            alignment,
            source_indices=alignment.source_indices[link_mask],
            target_indices=alignment.target_indices[link_mask],
        )
        return cls(subset.lexicon(_MIN_PROBABILITY), subset.swap_sides().lexicon(_MIN_PROBABILITY))

    def compute_features(self, text: ParallelText) -> Floats:
        return np.array(
            [
                _measure_coverage(source, target, self.forward)
                + _measure_coverage(target, source, self.backward)
                for source, target in zip(
                    *(_truncate_words(side.words) for side in text), strict=True
                )
            ]
        )


def _truncate_words(sentences: Sentences) -> Sentences:
    return [[word[:_STEM_LENGTH] for word in words] for words in sentences]


def _measure_coverage(words: list[str], other_words: list[str], lexicon: Lexicon) -> list[float]:
    other_vocabulary = set(other_words)
    known_count = untranslated_count = translated_count = unknown_count = 0
    log_likelihood = ambiguity = 0.0
    for word in words:
        probabilities = lexicon.get(word, {})
        probability = sum(
            probabilities[other] for other in sorted(probabilities.keys() & other_vocabulary)
        )
        if probabilities:
            known_count += 1
            log_likelihood += log(probability + 0.02)
            ambiguity += log(len(probabilities))
        if probability or extractOne(
            word,
            other_words[:MAX_WORDS],
            scorer=JaroWinkler.similarity,
            score_cutoff=_MIN_COGNATE_SIMILARITY,
        ):
            translated_count += 1
        elif probabilities:
            untranslated_count += 1
        else:
            unknown_count += 1
    smoothed_length = len(words) + 1
    return [
        log_likelihood / (known_count + 1),
        ambiguity / (known_count + 1),
        translated_count / smoothed_length,
        untranslated_count / smoothed_length,
        unknown_count / smoothed_length,
    ]
