"""Scores from summed statistics. Each formula returns one score for each row of `sums`.

BLEU, chrF and TER have sacreBLEU's columns, in its order.
"""

import numpy as np

from evaluation.arrays import Floats, divide_or_zero
from evaluation.metrics.base import Statistics

BLEU_ORDER = 4
NIST_ORDER = 5
CHRF_CHARACTER_ORDER = 6
CHRF_WORD_ORDER = 2
CHRF_BETA = 2
# NIST's brevity penalty is one half for an output of two thirds of the reference length.
_NIST_BETA = np.log(0.5) / np.log(1.5) ** 2


def compute_bleu(sums: Statistics, *, effective_order: bool = False) -> Floats:
    """Columns: output length, reference length, matches by order, output n-grams by order.

    `effective_order` ignores orders longer than the output, for sentence-level scores.
    """
    output_length, reference_length = sums[:, 0], sums[:, 1]
    matches, totals = sums[:, 2 : 2 + BLEU_ORDER], sums[:, 2 + BLEU_ORDER :]
    has_ngrams = totals > 0
    smoothed_matches = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=1))
    log_precisions = np.log(np.where(has_ngrams, 100 * divide_or_zero(smoothed_matches, totals), 1))
    order_counts = has_ngrams.sum(axis=1)
    brevity_penalty = np.exp(np.minimum(0, 1 - divide_or_zero(reference_length, output_length)))
    scores = np.minimum(
        brevity_penalty * np.exp(divide_or_zero(log_precisions.sum(axis=1), order_counts)), 100
    )
    return np.where(
        matches.any(axis=1) & (effective_order | (order_counts == BLEU_ORDER)), scores, 0.0
    )


def compute_sentence_bleu(statistics: Statistics) -> Floats:
    """Return what sacreBLEU's `sentence_bleu` returns for each row of `statistics`."""
    return compute_bleu(statistics, effective_order=True)


def compute_chrf(sums: Statistics) -> Floats:
    """Columns, for each order in turn: output n-grams, reference n-grams, matches."""
    output_totals, reference_totals, matches = sums.T[0::3], sums.T[1::3], sums.T[2::3]
    order_counts = ((output_totals > 0) & (reference_totals > 0)).sum(axis=0)
    # `cumsum` adds in sacreBLEU's order, because rounding can change which reference is best.
    precision = divide_or_zero(
        np.cumsum(divide_or_zero(matches, output_totals), axis=0)[-1], order_counts
    )
    recall = divide_or_zero(
        np.cumsum(divide_or_zero(matches, reference_totals), axis=0)[-1], order_counts
    )
    beta_squared = CHRF_BETA**2
    return 100 * divide_or_zero(
        (1 + beta_squared) * precision * recall, beta_squared * precision + recall
    )


def compute_ter(sums: Statistics) -> Floats:
    """Columns: edits, mean reference length."""
    edit_count, reference_length = sums.T
    return 100 * np.where(
        reference_length > 0, divide_or_zero(edit_count, reference_length), edit_count > 0
    )


def compute_nist(sums: Statistics) -> Floats:
    """Columns: mean reference length, matched information by order, output n-grams by order."""
    information, totals = sums[:, 1 : 1 + NIST_ORDER], sums[:, 1 + NIST_ORDER :]
    length_ratio = np.clip(divide_or_zero(totals[:, 0], sums[:, 0]), 1e-12, 1)
    return divide_or_zero(information, totals).sum(axis=1) * np.exp(
        _NIST_BETA * np.log(length_ratio) ** 2
    )
