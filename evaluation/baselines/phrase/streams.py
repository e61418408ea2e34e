"""Three factors of each target token, each with its own language model.

They are the word, its class, and the bilingual token: the word with its linked source words
(Niehues and others, 2011).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Floats, Integers
from evaluation.baselines.alignment import Alignment
from evaluation.baselines.language_model import UNKNOWN, Nodes
from evaluation.baselines.language_model.classes import cluster_words
from evaluation.baselines.language_model.mixture import estimate_mixture
from evaluation.baselines.tokenized.vocabulary import RESERVED_ID_COUNT, Vocabulary
from evaluation.tokens import Tokens

WORD_STREAM = 0
CLASS_COUNT = 150
CLASS_ORDER = 6
BILINGUAL_ORDER = 4


@dataclass(frozen=True)
class Streams:
    """The field names are also file names in a model directory."""

    text: NDArray[np.int32]  # indexed by [stream, position in the target training text]
    by_word: NDArray[np.int32]  # indexed by [stream, word id], for unknown-word options
    word_model: Nodes
    class_model: Nodes
    bilingual_model: Nodes

    @property
    def models(self) -> tuple[Nodes, ...]:
        return self.word_model, self.class_model, self.bilingual_model


def build_streams(
    alignment: Alignment, corpus_sizes: Sequence[int], dev: Tokens
) -> tuple[Streams, Floats]:
    """Return the streams, and each corpus's interpolation weight in the word model."""
    target, vocabulary_size = alignment.target, len(alignment.vocabulary)
    forms = _build_clustering_forms(alignment.vocabulary, target)
    classes = cluster_words(
        Tokens(forms[target.ids], target.spans), int(forms.max()) + 1, CLASS_COUNT
    )[forms]
    by_word = np.array(
        [np.arange(vocabulary_size), classes, np.full(vocabulary_size, UNKNOWN)], np.int32
    )
    text = by_word[:, target.ids]
    text[-1] = _build_bilingual_tokens(alignment)

    def split_by_corpus(ids: Integers) -> list[Tokens]:
        lengths = np.split(target.lengths, np.cumsum(corpus_sizes)[:-1])
        parts = np.split(ids, np.cumsum([part.sum() for part in lengths])[:-1])
        return list(map(Tokens.from_lengths, parts, lengths, strict=True))

    dev_classes = Tokens(classes[dev.ids], dev.spans)
    bilingual = Tokens.from_lengths(text[-1], target.lengths)
    word_model, weights = estimate_mixture(split_by_corpus(text[WORD_STREAM]), vocabulary_size, dev)
    class_model, _ = estimate_mixture(
        split_by_corpus(text[1]), RESERVED_ID_COUNT + CLASS_COUNT, dev_classes, CLASS_ORDER
    )
    bilingual_vocabulary_size = int(bilingual.ids.max(initial=RESERVED_ID_COUNT)) + 1
    bilingual_model, _ = estimate_mixture(
        [bilingual], bilingual_vocabulary_size, order=BILINGUAL_ORDER
    )
    streams = Streams(np.ascontiguousarray(text), by_word, word_model, class_model, bilingual_model)
    return streams, weights


def _build_clustering_forms(vocabulary: Vocabulary, text: Tokens) -> Integers:
    """Map each word id to its form for clustering: lowercased, or its suffix if it is rare."""
    counts = np.bincount(text.ids, minlength=len(vocabulary))[RESERVED_ID_COUNT:]
    forms = [
        word.lower() if count > 2 else " " + word[-2:]
        for word, count in zip(vocabulary.words, counts.tolist(), strict=True)
    ]
    return Vocabulary(forms).translate_ids(forms)


def _build_bilingual_tokens(alignment: Alignment) -> Integers:
    lowercased = [word.lower() for word in alignment.vocabulary.words]
    lowercase_ids = Vocabulary(lowercased).translate_ids(lowercased)
    generator = np.random.default_rng(0)
    hashes = generator.integers(1 << 62, size=(2, len(lowercase_ids)))[:, lowercase_ids]
    keys = hashes[0, alignment.target.ids]
    np.add.at(
        keys, alignment.target_indices, hashes[1, alignment.source.ids[alignment.source_indices]]
    )
    return RESERVED_ID_COUNT + np.unique(keys, return_inverse=True)[1]
