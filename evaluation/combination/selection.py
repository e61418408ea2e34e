"""Minimum-Bayes-risk selection: for each segment, the output with the highest expected BLEU.

Expectations are taken over n-gram counts, as in DeNero, Chiang and Knight (2009).
"""

import numpy as np

from evaluation.arrays import Floats, Integers
from evaluation.baselines.tuning import NBest, tune
from evaluation.combination.ngram_posteriors import Posteriors
from evaluation.combination.pool import OutputPool
from evaluation.metrics.formulas import BLEU_ORDER, compute_bleu
from evaluation.metrics.ngrams import compute_ngram_totals
from evaluation.tokens import References, Tokens

# Feature order: expected BLEU times segment length, expected matches by order, word count.
DEFAULT_WEIGHTS = np.array([2.0, *[0.0] * BLEU_ORDER, 0.0])


class MbrSelector:
    def __init__(self, pool: OutputPool, posteriors: Posteriors) -> None:
        self.pool = pool
        matches = np.column_stack(
            [
                np.bincount(pool.rows, np.append(posterior, 0)[level.occurrences])
                for level, posterior in zip(pool.levels, posteriors, strict=True)
            ]
        )
        lengths = pool.tokens.lengths
        median_lengths = np.repeat(np.median(pool.lengths, axis=1) + 2, pool.system_count)
        statistics = np.column_stack(
            (lengths, median_lengths, matches, compute_ngram_totals(lengths, BLEU_ORDER))
        )
        expected_bleu = compute_bleu(statistics, effective_order=True) / 100 * median_lengths
        self.features: Floats = np.column_stack((expected_bleu, matches, lengths))
        self.is_empty = pool.lengths == 0

    def select_rows(self, weights: Floats) -> Integers:
        """Return each segment's best pool row. An empty output is selected only if all are."""
        scores = (self.features @ weights).reshape(self.is_empty.shape)
        system_indices = np.where(self.is_empty, -np.inf, scores).argmax(axis=1)
        return system_indices + self.pool.system_count * np.arange(self.pool.segment_count)

    def tune_weights(self, references: References) -> Floats:
        rows = np.flatnonzero(~self.is_empty)
        word_tokens = Tokens(
            self.pool.hashed_tokens.ids, self.pool.hashed_tokens.spans[rows] + np.array([1, -1])
        )
        candidates = NBest(rows // self.pool.system_count, self.features[rows], word_tokens)
        return tune(lambda weights: candidates, references, DEFAULT_WEIGHTS, rounds=3)
