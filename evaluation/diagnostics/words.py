"""Word accuracy and n-gram matches of two systems."""

from dataclasses import dataclass

import numpy as np

from evaluation.arrays import Integers, divide_or_zero
from evaluation.diagnostics.groups import ComparisonRow, format_range_labels
from evaluation.diagnostics.pair import SystemPair
from evaluation.metrics.formulas import BLEU_ORDER
from evaluation.metrics.ngrams import compute_ngram_ids, mark_matches

_FREQUENCY_EDGES = (1, 2, 3, 5, 10, 100, 1000)


@dataclass(frozen=True)
class SalientNgram:
    text: str
    match_count: int  # of the system that has more matches
    other_match_count: int


def compute_accuracy_by_frequency(pair: SystemPair) -> list[ComparisonRow]:
    """Return word F1 in percent by a word's reference frequency, pooled over the references."""
    references = pair.reference_words
    vocabulary, frequencies = np.unique(references.ids, return_counts=True)
    if not len(vocabulary):
        return []
    bucket_indices = np.digitize(frequencies, _FREQUENCY_EDGES) - 1
    bucket_count = len(_FREQUENCY_EDGES)
    reference_totals = np.bincount(bucket_indices, frequencies, bucket_count)
    scores = []
    for words in pair.output_words:
        word_indices = np.searchsorted(vocabulary, words.ids).clip(max=len(vocabulary) - 1)
        is_in_vocabulary = vocabulary[word_indices] == words.ids
        word_buckets = bucket_indices[word_indices]
        reference_counts = np.repeat(references.is_present.sum(axis=1), words.lengths)
        match_masks = [mark_matches(words, stream, 1)[0] for stream in references.split_streams()]
        match_totals = np.bincount(word_buckets, np.sum(match_masks, axis=0), bucket_count)
        output_totals = np.bincount(word_buckets, reference_counts * is_in_vocabulary, bucket_count)
        scores.append(divide_or_zero(200 * match_totals, reference_totals + output_totals))
    columns = (reference_totals.astype(int), *scores, scores[1] - scores[0])
    labels = format_range_labels(_FREQUENCY_EDGES)
    rows = map(ComparisonRow, labels, *(column.tolist() for column in columns), strict=True)
    return [row for row in rows if row.count]


def find_salient_ngrams(
    pair: SystemPair, limit: int = 8
) -> list[tuple[list[SalientNgram], list[SalientNgram]]]:
    """Return, by order and system, up to `limit` n-grams with the largest excess of matches."""
    masks = [mark_matches(words, pair.reference_words, BLEU_ORDER) for words in pair.output_words]
    hashes = [compute_ngram_ids(words.ids, BLEU_ORDER) for words in pair.output_words]
    ngrams_by_order = []
    for order_index in range(BLEU_ORDER):
        matched_ids = [
            ids[order_index][mask[order_index]] for ids, mask in zip(hashes, masks, strict=True)
        ]
        keys, inverse = np.unique(np.concatenate(matched_ids), return_inverse=True)
        counts = [
            np.bincount(part, None, len(keys)) for part in np.split(inverse, [len(matched_ids[0])])
        ]
        ngrams: tuple[list[SalientNgram], list[SalientNgram]] = ([], [])
        for side in (0, 1):
            match_counts, other_counts = counts[side], counts[1 - side]
            is_match, ids = masks[side][order_index], hashes[side][order_index]
            for index in _find_largest_positive(match_counts - other_counts, limit):
                token_index = np.argmax(is_match & (ids == keys[index]))
                text = _extract_ngram_text(pair, side, token_index, order_index + 1)
                ngrams[side].append(
                    SalientNgram(text, int(match_counts[index]), int(other_counts[index]))
                )
        ngrams_by_order.append(ngrams)
    return ngrams_by_order


def _find_largest_positive(values: Integers, limit: int) -> Integers:
    """Return the indices of up to `limit` positive `values`, in descending order of value."""
    indices = np.flatnonzero(values > 0)
    return indices[np.argsort(-values[indices], kind="stable")[:limit]]


def _extract_ngram_text(pair: SystemPair, side: int, token_index: np.intp, order: int) -> str:
    spans = pair.output_words[side].spans
    segment_index = np.searchsorted(spans[:, 1], token_index, side="right")
    start = token_index - spans[segment_index, 0]
    (words,) = pair.word_view.tokenize_to_words([pair.outputs[side][segment_index]])
    return " ".join(words[start : start + order])
