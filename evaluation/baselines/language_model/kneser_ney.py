"""Interpolated modified Kneser-Ney estimation (Chen and Goodman, 1998)."""

from dataclasses import dataclass

import numpy as np

from evaluation.arrays import Floats, Integers
from evaluation.baselines.language_model.automaton import NODE, Nodes
from evaluation.baselines.tokenized.ngrams import ABSENT, index_ngrams
from evaluation.baselines.tokenized.vocabulary import BEGIN, END
from evaluation.tokens import Tokens

_FALLBACK_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])


@dataclass(frozen=True)
class NgramCounts:
    """The n-grams of one order. `prefix` and `suffix` index the next lower order."""

    prefix: Integers
    suffix: Integers
    word: Integers
    counts: list[Integers]  # by corpus


def count_ngrams(corpora: list[Tokens], vocabulary_size: int, order: int) -> list[NgramCounts]:
    """Index the n-grams of all `corpora` jointly, so that their models can be interpolated."""
    delimited_ids = [
        np.insert(corpus.ids, corpus.spans.ravel(), np.tile([BEGIN, END], len(corpus.spans)))
        for corpus in corpora
    ]
    lengths = np.concatenate([corpus.lengths + 2 for corpus in corpora])
    text = Tokens.from_lengths(np.concatenate(delimited_ids), lengths)
    corpus_boundaries = np.cumsum([len(ids) for ids in delimited_ids])[:-1]
    levels = []
    lower_ids = np.zeros(len(text.ids) + 1, np.int64)
    for keys, ngram_ids in index_ngrams(text, vocabulary_size, order):
        positions = np.flatnonzero(ngram_ids != ABSENT)
        suffix = np.zeros(len(keys), np.int64)
        suffix[ngram_ids[positions]] = lower_ids[positions + 1]
        parts = np.split(ngram_ids, corpus_boundaries)
        counts = [np.bincount(part[part != ABSENT], minlength=len(keys)) for part in parts]
        levels.append(NgramCounts(keys // vocabulary_size, suffix, keys % vocabulary_size, counts))
        lower_ids = ngram_ids
    return levels


def compute_discounts(counts: Integers) -> Floats:
    """Return the discount of each count, or a fallback value if the data is too sparse."""
    counts_of_counts = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    discounts = _FALLBACK_DISCOUNTS
    if counts_of_counts.all():
        count_values = np.arange(1, 4)
        estimated = (
            count_values
            - (count_values + 1)
            * counts_of_counts[0]
            / (counts_of_counts[0] + 2 * counts_of_counts[1])
            * counts_of_counts[1:]
            / counts_of_counts[:3]
        )
        if (estimated > 0).all():
            discounts = np.append(0.0, estimated)
    return discounts[np.minimum(counts, 3)]


def estimate_probabilities(levels: list[NgramCounts], corpus_index: int) -> list[Floats]:
    """Return one corpus's probability of each n-gram's last word, including unseen n-grams."""
    probabilities = [np.array([1 / (len(levels[0].word) - 1)])]  # any word but BEGIN
    for length, level in enumerate(levels, start=1):
        counts = level.counts[corpus_index].copy()
        if length < len(levels):
            higher_level = levels[length]
            continuation_counts = np.bincount(
                higher_level.suffix[higher_level.counts[corpus_index] > 0], minlength=len(counts)
            )
            # An n-gram that starts with BEGIN has no left context, so it keeps its raw count.
            counts = np.where(continuation_counts > 0, continuation_counts, counts)
        if length == 1:
            counts[BEGIN] = 0
        discounts = compute_discounts(counts)
        totals = np.bincount(level.prefix, counts)[level.prefix]
        backoff_mass = np.bincount(level.prefix, discounts)[level.prefix]
        lower_probabilities = probabilities[-1][level.suffix]
        smoothed_counts = counts - discounts + backoff_mass * lower_probabilities
        interpolated = smoothed_counts / np.maximum(totals, 1)
        probabilities.append(np.where(totals > 0, interpolated, lower_probabilities))
    return probabilities[1:]


def build_nodes(levels: list[NgramCounts], probabilities: list[Floats]) -> Nodes:
    """Build the automaton, with back-off weights that normalize each state's distribution."""
    starts = np.cumsum([0, 1, *(len(level.word) for level in levels)])
    nodes = np.zeros(starts[-1] + 1, NODE)
    nodes["children"][1:] = starts[-1]
    for level_index, level in enumerate(levels):
        level_nodes = nodes[starts[level_index + 1] : starts[level_index + 2]]
        level_nodes["word"] = level.word
        level_nodes["shorter"] = starts[level_index] + level.suffix
        level_nodes["log_probability"] = np.log(probabilities[level_index])
        level_nodes["state"] = nodes["state"][level_nodes["shorter"]]
        if level_index + 1 < len(levels):
            higher_level, node_count = levels[level_index + 1], len(level_nodes)
            child_counts = np.bincount(higher_level.prefix, minlength=node_count)
            level_nodes["children"] = (
                starts[level_index + 2] + np.cumsum(child_counts) - child_counts
            )
            parents = np.flatnonzero(child_counts)
            level_nodes["state"][parents] = starts[level_index + 1] + parents
            remaining_mass = 1 - np.bincount(
                higher_level.prefix, probabilities[level_index + 1], node_count
            )
            lower_remaining_mass = 1 - np.bincount(
                higher_level.prefix, probabilities[level_index][higher_level.suffix], node_count
            )
            level_nodes["log_backoff"] = np.log(
                np.maximum(remaining_mass, 1e-15) / np.maximum(lower_remaining_mass, 1e-15)
            )
    return nodes
