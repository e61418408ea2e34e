"""Outputs that resemble each other, or a reference, more than independent translations do.

Similarity ranges from 0 to 1. It is Dice's coefficient of the word bigrams that two texts have in
the same segment, ignoring case and punctuation, estimated from a sketch of each text.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Floats, divide_or_zero
from evaluation.metrics.ngrams import compute_ngram_ids, count_remaining_tokens
from evaluation.metrics.tokenizers import BARE_WORDS

type Sketches = NDArray[np.uint32]

DUPLICATE_THRESHOLD = 0.9  # about one word in twenty changed
REFERENCE_THRESHOLD = 0.85
COPY_RATE_MARGIN = 0.15  # fraction of long segments, above the other outputs' median

_SAMPLE_SIZE = 300  # segments, spread over the test set
_BIN_COUNT = 1024
_EMPTY_BIN = np.iinfo(np.uint32).max
_MIN_LONG_SEGMENT_CHARACTERS = 50
_HASH_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)


def find_near_duplicates[Key](
    outputs: Mapping[Key, Sequence[str]], threshold: float = DUPLICATE_THRESHOLD
) -> list[tuple[Key, Key, float]]:
    """Return the pairs of `outputs` with a similarity of at least `threshold`, highest first."""
    keys = list(outputs)
    sketches = np.array([_compute_sketch(output) for output in outputs.values()])
    pairs = []
    for index, key in enumerate(keys):
        similarities = _estimate_similarities(sketches[index], sketches[index + 1 :])
        pairs += [
            (key, keys[index + 1 + offset], float(similarities[offset]))
            for offset in np.flatnonzero(similarities >= threshold)
        ]
    return sorted(pairs, key=lambda pair: -pair[2])


def find_reference_copies[Key](
    outputs: Mapping[Key, Sequence[str]],
    references: Sequence[Sequence[str]],
    threshold: float = REFERENCE_THRESHOLD,
) -> list[tuple[Key, float]]:
    """Return the `outputs` that are similar to a reference or copy many of its long segments.

    Each comes with its similarity to the nearest reference, highest first.
    """
    sketches = np.array([_compute_sketch(reference) for reference in references])
    copy_rates = _compute_copy_rates(list(outputs.values()), references)
    flagged_outputs = []
    for index, (key, output) in enumerate(outputs.items()):
        similarity = float(_estimate_similarities(_compute_sketch(output), sketches).max())
        # Between related languages all systems match many segments, so the limit is relative.
        median_rate = np.median(np.delete(copy_rates, index)) if len(outputs) > 1 else 1
        if similarity >= threshold or copy_rates[index] >= median_rate + COPY_RATE_MARGIN:
            flagged_outputs.append((key, similarity))
    return sorted(flagged_outputs, key=lambda output: -output[1])


def _compute_copy_rates(
    outputs: list[Sequence[str]], references: Sequence[Sequence[str]]
) -> Floats:
    long_references = {
        index: texts
        for index, texts in enumerate(zip(*references, strict=True))
        if max(map(len, texts)) >= _MIN_LONG_SEGMENT_CHARACTERS
    }
    copy_counts = [
        sum(
            bool(output[index]) and output[index] in texts
            for index, texts in long_references.items()
        )
        for output in outputs
    ]
    # The minimum denominator discounts coincidental matches in a small test set.
    return np.array(copy_counts) / max(len(long_references), 50)


def _compute_sketch(segments: Sequence[str]) -> Sketches:
    """Return the minimum hash in each bin (one-permutation MinHash) of a sample's word bigrams."""
    sample = segments[:: max(1, len(segments) // _SAMPLE_SIZE)]
    words = BARE_WORDS.tokenize_to_ids(map(str.lower, sample))
    unigrams, bigrams = compute_ngram_ids(words.ids, 2)
    segment_indices = np.repeat(np.arange(len(sample)), words.lengths)
    hashes = (
        np.where(count_remaining_tokens(words.spans) > 1, bigrams, unigrams) + segment_indices
    ).view(np.uint64) * _HASH_MULTIPLIER
    sketch = np.full(_BIN_COUNT, _EMPTY_BIN, np.uint32)
    np.minimum.at(sketch, ((hashes >> 48) % _BIN_COUNT).astype(np.intp), hashes.astype(np.uint32))
    return sketch


def _estimate_similarities(sketch: Sketches, other_sketches: Sketches) -> Floats:
    is_filled = sketch != _EMPTY_BIN
    shared_counts = ((other_sketches == sketch) & is_filled).sum(axis=1)
    union_counts = ((other_sketches != _EMPTY_BIN) | is_filled).sum(axis=1)
    return divide_or_zero(2 * shared_counts, shared_counts + union_counts)
