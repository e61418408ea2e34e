"""The confusion networks' linear model: votes, n-gram agreement, a language model and length."""

import numpy as np

from evaluation.arrays import Floats, Integers
from evaluation.baselines.base import ProgressCallback
from evaluation.baselines.language_model.automaton import score_words
from evaluation.baselines.language_model.mixture import estimate_mixture
from evaluation.baselines.tokenized import vocabulary
from evaluation.baselines.tuning import NBest, tune
from evaluation.combination import search
from evaluation.combination.network import build_network
from evaluation.combination.ngram_posteriors import Posteriors
from evaluation.combination.pool import BEGIN, END, OutputPool
from evaluation.metrics.formulas import BLEU_ORDER
from evaluation.tokens import References, Tokens

# Feature order: votes, language model, word count, then expected matches by n-gram order.
DEFAULT_WEIGHTS = np.array([0.2, 0.02, -0.5, 0.4, 0.5, 0.6, 0.7])
_PERTURBATION_SCALES = np.array([0.15, 0.05, 0.2, 0.2, 0.2, 0.2, 0.2])
_TUNING_ROUND_COUNT = 4
# Pairs of perturbed weight vectors per round. Their best paths replace an n-best list.
_PERTURBATION_COUNT = 3


class NetworkDecoder:
    def __init__(self, pool: OutputPool, posteriors: Posteriors, skeletons: Integers) -> None:
        self.pool = pool
        self.network = build_network(pool, skeletons)
        self.trie = _build_trie(pool)
        self.language_model_scores = _compute_language_model_scores(pool)
        self.posteriors = np.concatenate(posteriors)
        self.orders = np.repeat(np.arange(BLEU_ORDER), list(map(len, posteriors)))

    def decode_paths(self, weights: Floats) -> NBest:
        """Return the best path of each segment that has a network, as word hashes."""
        vote_weight, language_model_weight, length_weight, *order_weights = weights
        scores = search.WeightedScores(
            vote_weight * self.network.votes + length_weight,
            language_model_weight * self.language_model_scores,
            np.array(order_weights)[self.orders] * self.posteriors,
        )
        steps = search.find_best_paths(self.network, self.trie, scores)
        segments, starts, step_counts = np.unique(
            steps[:, search.SEGMENT], return_index=True, return_counts=True
        )
        features = np.column_stack(
            (
                self.network.votes[steps[:, search.ARC]],
                self.language_model_scores[steps[:, search.NGRAM]],
                np.ones(len(steps)),
                np.append(self.posteriors, 0)[steps[:, search.OCCURRENCES :]],
            )
        )
        hashes = self.pool.word_hashes[self.network.words[steps[:, search.ARC]]]
        paths = Tokens.from_lengths(hashes[hashes != END], step_counts - 1)
        return NBest(segments, np.add.reduceat(features, starts), paths)

    def tune_weights(self, references: References, report: ProgressCallback) -> Floats:
        generator = np.random.default_rng(0)

        def decode_perturbed(weights: Floats) -> NBest:
            offsets = _PERTURBATION_SCALES * generator.standard_normal(
                (_PERTURBATION_COUNT, len(weights))
            )
            results = [
                self.decode_paths(vector)
                for vector in (weights, *(weights + offsets), *(weights - offsets))
            ]
            return NBest(
                np.concatenate([result.segments for result in results]),
                np.concatenate([result.features for result in results]),
                Tokens.from_lengths(
                    np.concatenate([result.outputs.ids for result in results]),
                    np.concatenate([result.outputs.lengths for result in results]),
                ),
            )

        return tune(
            decode_perturbed, references, DEFAULT_WEIGHTS, rounds=_TUNING_ROUND_COUNT, report=report
        )


def _build_trie(pool: OutputPool) -> search.NgramTrie:
    levels, word_count = pool.levels, len(pool.words)
    offsets = np.cumsum([0, *(len(level.keys) for level in levels)])
    prefixes = [
        offset + level.keys // word_count
        for offset, level in zip(offsets, levels[1:], strict=False)
    ]
    occurrence_ngrams = [
        offset + level.ngrams for offset, level in zip(offsets, levels, strict=False)
    ]
    segments = np.concatenate([pool.segments[level.positions] for level in levels])
    occurrence_counts = np.bincount(segments)
    bit_indices = np.empty(len(segments), np.int64)
    bit_indices[np.argsort(segments, kind="stable")] = np.arange(len(segments))
    ngrams = np.arange(offsets[-1] + 1)
    return search.NgramTrie(
        children=word_count + np.searchsorted(np.concatenate(prefixes), ngrams),
        last_words=np.concatenate([level.keys % word_count for level in levels]),
        occurrence_starts=np.searchsorted(np.concatenate(occurrence_ngrams), ngrams),
        bit_indices=bit_indices - (np.cumsum(occurrence_counts) - occurrence_counts)[segments],
        word_starts=np.searchsorted(
            pool.words, np.arange(pool.segment_count + 1) * len(pool.distinct_hashes)
        ),
        begin_words=np.flatnonzero(pool.word_hashes == BEGIN),
        occurrence_counts=occurrence_counts,
    )


def _compute_language_model_scores(pool: OutputPool) -> Floats:
    """Return the log probability of each n-gram's last word, under a model of all outputs."""
    word_ids = (
        pool.words[pool.tokens.ids] % len(pool.distinct_hashes) + vocabulary.RESERVED_ID_COUNT
    )
    boundary_masks = (pool.hashed_tokens.ids == BEGIN, pool.hashed_tokens.ids == END)
    ids = np.select(boundary_masks, (vocabulary.BEGIN, vocabulary.END), word_ids)
    text = Tokens.from_lengths(ids[ids >= vocabulary.RESERVED_ID_COUNT], pool.lengths.ravel())
    nodes, _ = estimate_mixture(
        [text], len(pool.distinct_hashes) + vocabulary.RESERVED_ID_COUNT, order=3
    )
    scores = []
    for order, level in enumerate(pool.levels, start=1):
        starts = level.positions[level.occurrence_starts[:-1]]
        spans = np.column_stack((starts, starts + order))
        scores.append(score_words(nodes, ids, spans, as_sentences=False)[order - 1 :: order])
    return np.concatenate(scores)
