"""Transliteration of a word to its probable cognate, with a character-level phrase model.

The method follows Durrani, Sajjad, Hoang and Koehn (2014). The training data is the linked word
pairs with a high Levenshtein similarity.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from evaluation.baselines.alignment import align
from evaluation.baselines.phrase.decoder import decode_options
from evaluation.baselines.phrase.estimates import ModelEstimates
from evaluation.baselines.phrase.features import DEFAULT_WEIGHTS, FEATURE_NAMES
from evaluation.baselines.phrase.options import collect_options
from evaluation.baselines.phrase.search import BeamSettings

_MIN_SIMILARITY = 0.55
_MIN_PAIR_COUNT = 200
_NBEST_SIZE = 5
_BEAM = BeamSettings(width=8, max_pops=25, distortion_limit=0)
_WEIGHTS = np.where(np.array(FEATURE_NAMES) == "words", 0.5, DEFAULT_WEIGHTS)


def is_cognate_pair(source: str, target: str) -> bool:
    return Levenshtein.normalized_similarity(source.lower(), target.lower()) >= _MIN_SIMILARITY


def train_character_model(translations: Iterable[tuple[str, str]]) -> ModelEstimates | None:
    """Return a character model, or None if `translations` has too few cognate pairs."""
    pairs = sorted(
        {
            (source.lower(), target.lower())
            for source, target in translations
            if is_cognate_pair(source, target)
        }
    )
    if len(pairs) < _MIN_PAIR_COUNT:
        return None
    return ModelEstimates.from_alignment(align(*zip(*pairs, strict=True)), [len(pairs)])


def transliterate_words(
    words: Sequence[str], character_model: ModelEstimates
) -> Iterator[tuple[str, str, float]]:
    """Yield (word, transliteration, log probability) for each word's best transliterations."""
    options = collect_options([word.lower() for word in words], character_model)
    derivations = decode_options(
        options, character_model.streams.models, _WEIGHTS, _BEAM, _NBEST_SIZE
    )
    scores = derivations.compute_scores()
    scores -= np.log(np.bincount(derivations.sentences, np.exp(scores)))[derivations.sentences]
    for row, characters, score in zip(
        derivations.sentences, derivations.get_words(), scores, strict=True
    ):
        word = "".join(characters)
        yield words[row], word.capitalize() if words[row].istitle() else word, score
