"""The statistics of NIST (Doddington, 2002), as mteval-v13a counts them."""

import numpy as np

from evaluation.arrays import Floats, Integers
from evaluation.metrics.formulas import NIST_ORDER
from evaluation.metrics.ngrams import (
    compute_ngram_totals,
    count_remaining_tokens,
    iterate_ngram_ids,
    mark_matches,
)
from evaluation.tokens import References, Tokens

# For each order: the sorted ids of the reference n-grams, and their weights in bits.
type InformationWeights = list[tuple[Integers, Floats]]


def compute_information_weights(references: References) -> InformationWeights:
    """Weight each n-gram by the information of its last word, over all `references`."""
    remaining_lengths = count_remaining_tokens(references.spans)
    prefix_counts = np.full(len(remaining_lengths), len(remaining_lengths))
    weights = []
    for order_index, ngrams in enumerate(iterate_ngram_ids(references.ids, NIST_ORDER)):
        is_in_segment = remaining_lengths > order_index
        keys, inverse, counts = np.unique(
            ngrams[is_in_segment], return_inverse=True, return_counts=True
        )
        bits = np.empty(len(keys))
        bits[inverse] = np.log2(prefix_counts[is_in_segment] / counts[inverse])
        prefix_counts[is_in_segment] = counts[inverse]
        weights.append((keys, bits))
    return weights


def compute_nist_statistics(
    weights: InformationWeights, outputs: Tokens, references: References
) -> Floats:
    """Return one row per segment, with the columns that `formulas.compute_nist` reads."""
    segment_count = len(outputs.spans)
    segment_indices = np.repeat(np.arange(segment_count), outputs.lengths)
    match_masks = mark_matches(outputs, references, NIST_ORDER)
    information = [
        np.bincount(
            segment_indices[is_match], bits[np.searchsorted(keys, ngrams[is_match])], segment_count
        )
        for (keys, bits), ngrams, is_match in zip(
            weights, iterate_ngram_ids(outputs.ids, NIST_ORDER), match_masks, strict=True
        )
    ]
    totals = compute_ngram_totals(outputs.lengths, NIST_ORDER)
    return np.column_stack((references.mean_lengths, *information, totals))
