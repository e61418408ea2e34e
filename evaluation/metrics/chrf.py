"""The statistics of chrF (Popović, 2015) and chrF++ (Popović, 2017)."""

import numpy as np

from evaluation.arrays import Integers
from evaluation.metrics.formulas import CHRF_CHARACTER_ORDER, CHRF_WORD_ORDER, compute_chrf
from evaluation.metrics.ngrams import compute_ngram_totals, count_matches
from evaluation.tokens import References, Tokens


def compute_chrf_statistics(outputs: Tokens, references: References) -> Integers:
    """Return one row per segment, with the columns that `formulas.compute_chrf` reads."""
    statistics = _compute_stream_statistics(outputs, references, CHRF_CHARACTER_ORDER)
    return _select_best_reference(statistics, references)


def compute_chrf_plus_statistics(
    output_characters: Tokens,
    reference_characters: References,
    output_words: Tokens,
    reference_words: References,
) -> Integers:
    """Like `compute_chrf_statistics`, with the word orders after the character orders."""
    levels = (
        _compute_stream_statistics(output_characters, reference_characters, CHRF_CHARACTER_ORDER),
        _compute_stream_statistics(output_words, reference_words, CHRF_WORD_ORDER),
    )
    return _select_best_reference(np.concatenate(levels, axis=2), reference_characters)


def _compute_stream_statistics(outputs: Tokens, references: References, order: int) -> Integers:
    """Return an array of shape (reference count, segment count, 3 * `order`)."""
    statistics = []
    for stream in references.split_streams():
        reference_totals = compute_ngram_totals(stream.lengths[:, 0], order)
        output_totals = np.where(
            reference_totals > 0, compute_ngram_totals(outputs.lengths, order), 0
        )
        matches = count_matches(outputs, stream, order)
        columns = np.stack((output_totals, reference_totals, matches), axis=2)
        statistics.append(columns.reshape(len(matches), 3 * order))
    return np.stack(statistics)


def _select_best_reference(statistics: Integers, references: References) -> Integers:
    if len(statistics) == 1:
        return statistics[0]
    scores = np.where(references.is_present.T, list(map(compute_chrf, statistics)), -1)
    return statistics[scores.argmax(axis=0), np.arange(scores.shape[1])]
