"""N-best lists, and the pool that accumulates them over tuning rounds."""

from dataclasses import dataclass

import numpy as np

from evaluation.arrays import Floats, Integers
from evaluation.metrics.bleu import compute_bleu_statistics
from evaluation.tokens import References, Tokens


@dataclass(frozen=True)
class NBest:
    """One row for each candidate. Its model score is `features @ weights`."""

    segments: Integers  # the index of the segment that each candidate translates
    features: Floats
    outputs: Tokens  # with the same token ids as the references


class CandidatePool:
    """Distinct candidates with their BLEU statistics, grouped by segment."""

    def __init__(self, references: References, feature_count: int) -> None:
        self._references = references
        self._hash_weights = np.random.default_rng(0).random(feature_count + 10)
        self._keys = np.empty(0)
        self.segments = np.empty(0, np.int64)
        self.features = np.empty((0, feature_count), np.float32)
        self.statistics = np.empty((0, 10), np.float32)

    def add_candidates(self, nbest: NBest) -> Integers:
        """Add the new candidates of `nbest`, and return the BLEU statistics of all its rows."""
        statistics = compute_bleu_statistics(
            nbest.outputs, self._references.select_segments(nbest.segments)
        )
        keys = (np.column_stack((nbest.features, statistics)) @ self._hash_weights).round(6)
        keys, segments = np.append(self._keys, keys), np.append(self.segments, nbest.segments)
        order = np.lexsort((keys, segments))
        unique_indices = order[
            np.diff(keys[order], prepend=np.nan).astype(bool)
            | (np.diff(segments[order], prepend=-1) > 0)
        ]
        self._keys, self.segments = keys[unique_indices], segments[unique_indices]
        all_features = np.concatenate((self.features, nbest.features), dtype=np.float32)
        self.features = all_features[unique_indices]
        all_statistics = np.concatenate((self.statistics, statistics), dtype=np.float32)
        self.statistics = all_statistics[unique_indices]
        return statistics
