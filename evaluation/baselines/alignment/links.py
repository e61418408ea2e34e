"""An aligned bitext."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evaluation.arrays import Floats, Integers
from evaluation.baselines.tokenized.vocabulary import UNKNOWN, Vocabulary
from evaluation.tokens import Tokens


@dataclass(frozen=True)
class Alignment:
    """Link k joins `source.ids[source_indices[k]]` and `target.ids[target_indices[k]]`."""

    vocabulary: Vocabulary  # of both sides
    source: Tokens
    target: Tokens
    source_indices: Integers  # ascending
    target_indices: Integers

    def links(self, row: int) -> list[tuple[int, int]]:
        """Return the 0-based source and target position of each link of sentence pair `row`."""
        link_range = slice(*np.searchsorted(self.source_indices, self.source.spans[row]))
        sources = self.source_indices[link_range] - self.source.spans[row, 0]
        targets = self.target_indices[link_range] - self.target.spans[row, 0]
        return list(zip(sources.tolist(), targets.tolist(), strict=True))

    def swap_sides(self) -> Self:
        """Return the same links with source and target swapped."""
        order = np.argsort(self.target_indices, kind="stable")
        indices = self.target_indices[order], self.source_indices[order]
        return type(self)(self.vocabulary, self.target, self.source, *indices)

    def lexicon(self, threshold: float = 0.0) -> dict[str, dict[str, float]]:
        """Return `lexicon[source][target]`, the fraction of the source word's links to the target.

        Entries below `threshold` are omitted.
        """
        sources, targets = (
            self.source.ids[self.source_indices],
            self.target.ids[self.target_indices],
        )
        probabilities = _estimate_conditional_probabilities(targets, sources)
        is_retained = probabilities >= threshold
        entries = zip(
            *(column[is_retained].tolist() for column in (sources, targets, probabilities)),
            strict=True,
        )
        lexicon: dict[str, dict[str, float]] = {}
        for source, target, probability in dict.fromkeys(entries):
            lexicon.setdefault(self.vocabulary[source], {})[self.vocabulary[target]] = probability
        return lexicon

    def count_target_links(self) -> Integers:
        return np.bincount(self.target_indices, minlength=len(self.target.ids))

    def compute_lexical_weights(self) -> Floats:
        """Return each target token's mean probability given its linked words, or the null word."""
        link_counts = self.count_target_links()
        token_indices = np.concatenate((self.target_indices, np.flatnonzero(link_counts == 0)))
        conditions = np.full(len(token_indices), UNKNOWN)
        conditions[: len(self.source_indices)] = self.source.ids[self.source_indices]
        probabilities = _estimate_conditional_probabilities(
            self.target.ids[token_indices], conditions
        )
        totals = np.bincount(token_indices, probabilities, len(link_counts))
        return totals / np.maximum(link_counts, 1)


def _estimate_conditional_probabilities(words: Integers, conditions: Integers) -> Floats:
    """Return the relative frequency of each `words[k]` given `conditions[k]`."""
    keys = conditions * (words.max(initial=0) + 1) + words
    _, pair_ids, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[pair_ids] / np.bincount(conditions)[conditions]
