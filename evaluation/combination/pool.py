"""All systems' outputs for a range of segments, and an index of their n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Integers
from evaluation.baselines.tokenized.ngrams import ABSENT, index_ngrams
from evaluation.baselines.tokenized.vocabulary import Vocabulary
from evaluation.metrics.formulas import BLEU_ORDER
from evaluation.metrics.ngrams import compute_ngram_ids, count_remaining_tokens
from evaluation.metrics.tokenizers import Tokenizer
from evaluation.tokens import Tokens

# Sentinel hashes for the sentence boundaries, so that n-grams also cover the start and the end.
BEGIN, END = 1, 2


@dataclass(frozen=True)
class NgramLevel:
    """The n-grams of one order. Each n-gram belongs to one segment.

    An occurrence is the k-th instance of an n-gram in an output. It matches if a reference contains
    the n-gram at least k times. Each n-gram has as many occurrences as its highest count in any
    output.
    """

    keys: Integers  # of each n-gram: prefix id * word count + last word id
    occurrence_starts: Integers  # the occurrences of n-gram g run from entry g to entry g + 1
    ngrams: Integers  # of each occurrence
    positions: Integers  # of each occurrence: a token index at which its n-gram starts
    votes: NDArray[np.bool_]  # indexed by [occurrence, system]
    occurrences: Integers  # the occurrence that starts at each token, or ABSENT

    @property
    def repeat_indices(self) -> Integers:
        """For each occurrence, the number of earlier occurrences of its n-gram."""
        return np.arange(len(self.ngrams)) - self.occurrence_starts[self.ngrams]


class OutputPool:
    """Row `segment * system_count + system` is one output. Word ids are unique to a segment."""

    def __init__(self, outputs: Sequence[Sequence[str]], tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.system_count, self.segment_count = len(outputs), len(outputs[0])
        self.texts = [text for texts in zip(*outputs, strict=True) for text in texts]
        self.hashed_tokens = add_boundary_tokens(tokenizer.tokenize_to_ids(self.texts))
        # The row and the segment of each token.
        self.rows = np.repeat(np.arange(len(self.texts)), self.hashed_tokens.lengths)
        self.segments = self.rows // self.system_count
        self.distinct_hashes, hash_indices = np.unique(self.hashed_tokens.ids, return_inverse=True)
        self.words, ids = np.unique(
            self.segments * len(self.distinct_hashes) + hash_indices, return_inverse=True
        )
        self.tokens = Tokens(ids, self.hashed_tokens.spans)
        self.levels = [
            self._build_level(keys, ngrams)
            for keys, ngrams in index_ngrams(self.tokens, len(self.words), BLEU_ORDER)
        ]

    @property
    def lengths(self) -> Integers:
        """Word counts by segment and system."""
        return self.tokens.lengths.reshape(-1, self.system_count) - 2

    @property
    def word_hashes(self) -> Integers:
        """Each word's hash, which is the same in all segments."""
        return self.distinct_hashes[self.words % len(self.distinct_hashes)]

    def hash_occurrences(self) -> list[Integers]:
        """Return, by order, each occurrence's n-gram hash, which is the same in every pool."""
        hashes = compute_ngram_ids(self.hashed_tokens.ids, BLEU_ORDER)
        return [row[level.positions] for row, level in zip(hashes, self.levels, strict=True)]

    def match_references(self, references: Sequence[Sequence[str]]) -> list[NDArray[np.bool_]]:
        """Return, by order, whether each occurrence matches some reference, ignoring case."""
        sentences = self.tokenizer.tokenize_to_words(chain(self.texts, *references))
        vocabulary = Vocabulary.from_texts(sentences)
        lowercased = list(map(str.lower, vocabulary.words))
        text = vocabulary.encode_sentences(sentences)
        text = add_boundary_tokens(
            Tokens(Vocabulary(lowercased).translate_ids(lowercased)[text.ids], text.spans)
        )
        rows = np.repeat(np.arange(len(sentences)), text.lengths)
        # Output tokens get a negative reference index.
        reference_indices, segments = np.divmod(rows - len(self.texts), self.segment_count)
        segments[: len(self.segments)] = self.segments
        hashes = compute_ngram_ids(segments * len(vocabulary) + text.ids, BLEU_ORDER)
        lengths, matches = count_remaining_tokens(text.spans), []
        for order, (level, ngrams) in enumerate(zip(self.levels, hashes, strict=True), start=1):
            occurrence_hashes, counts = ngrams[level.positions], []
            for reference_index in range(len(references)):
                reference_hashes = np.sort(
                    ngrams[(reference_indices == reference_index) & (lengths >= order)]
                )
                counts.append(
                    reference_hashes.searchsorted(occurrence_hashes, "right")
                    - reference_hashes.searchsorted(occurrence_hashes)
                )
            matches.append(np.max(counts, axis=0) > level.repeat_indices)
        return matches

    def _build_level(self, keys: Integers, ngrams: Integers) -> NgramLevel:
        positions = np.flatnonzero(ngrams != ABSENT)
        positions = positions[np.argsort(ngrams[positions], kind="stable")]
        sorted_ngrams = ngrams[positions]
        rows = self.rows[positions]
        indices = np.arange(len(positions))
        is_first = (np.diff(sorted_ngrams, prepend=-1) != 0) | (np.diff(rows, prepend=-1) != 0)
        repeat_indices = indices - np.maximum.accumulate(np.where(is_first, indices, 0))
        max_counts = np.zeros(len(keys), np.int64)
        np.maximum.at(max_counts, sorted_ngrams, repeat_indices + 1)
        occurrence_starts = np.concatenate(([0], np.cumsum(max_counts)))
        occurrences = np.full(len(ngrams), ABSENT)
        occurrences[positions] = occurrence_starts[sorted_ngrams] + repeat_indices
        votes = np.zeros((occurrence_starts[-1], self.system_count), np.bool_)
        votes[occurrences[positions], rows % self.system_count] = True
        starts = np.empty(occurrence_starts[-1], np.int64)
        starts[occurrences[positions]] = positions
        return NgramLevel(
            keys,
            occurrence_starts,
            np.repeat(np.arange(len(keys)), max_counts),
            starts,
            votes,
            occurrences,
        )


def add_boundary_tokens(tokens: Tokens) -> Tokens:
    """Insert BEGIN and END around each segment. The spans of `tokens` must be consecutive."""
    ids = np.insert(tokens.ids, tokens.spans.ravel(), np.tile([BEGIN, END], len(tokens.spans)))
    return Tokens.from_lengths(ids, tokens.lengths + 2)
