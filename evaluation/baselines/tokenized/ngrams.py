"""Ids for the distinct n-grams of a text, in trie order."""

from collections.abc import Iterator

import numpy as np

from evaluation.arrays import Integers
from evaluation.tokens import Tokens

ABSENT = -1


def index_ngrams(
    text: Tokens, vocabulary_size: int, order: int
) -> Iterator[tuple[Integers, Integers]]:
    """For each length from 1 to `order`, yield the sorted keys and each position's n-gram id.

    A key is `prefix_id * vocabulary_size + last_word`, and an n-gram's id is the rank of its key.
    Every word id is a unigram. An n-gram that would cross a sentence boundary is ABSENT.
    """
    ngram_ids = text.ids
    yield np.arange(vocabulary_size), ngram_ids
    for length in range(2, order + 1):
        positions, query_keys = _extend_prefixes(text, ngram_ids, vocabulary_size, length)
        keys, ranks = np.unique(query_keys, return_inverse=True)
        ngram_ids = np.full(len(text.ids), ABSENT)
        ngram_ids[positions] = ranks
        yield keys, ngram_ids


def find_ngrams(
    text: Tokens, vocabulary_size: int, keys_by_length: list[Integers]
) -> Iterator[Integers]:
    """For each length, yield each position's n-gram id from `index_ngrams`, or ABSENT."""
    ngram_ids = text.ids
    yield ngram_ids
    for length, keys in enumerate(keys_by_length[1:], start=2):
        positions, query_keys = _extend_prefixes(text, ngram_ids, vocabulary_size, length)
        ngram_ids = np.full(len(text.ids), ABSENT)
        if len(keys):
            ranks = np.minimum(np.searchsorted(keys, query_keys), len(keys) - 1)
            ngram_ids[positions] = np.where(keys[ranks] == query_keys, ranks, ABSENT)
        yield ngram_ids


def _extend_prefixes(
    text: Tokens, prefix_ids: Integers, vocabulary_size: int, length: int
) -> tuple[Integers, Integers]:
    """Return the start positions and keys of the n-grams of `length` that have a known prefix."""
    ends = np.repeat(text.spans[:, 1], text.lengths)
    positions = np.flatnonzero((prefix_ids != ABSENT) & (np.arange(len(ends)) + length <= ends))
    return positions, prefix_ids[positions] * vocabulary_size + text.ids[positions + length - 1]
