"""A board's scores and pairwise tests. Adding a submission does not repeat earlier tests."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Floats
from evaluation.significance import ALPHA, pairwise_p
from podium.common import arrays


@dataclass(frozen=True)
class ScoreTable:
    """`Standing.table` stores the field names, so a change to them needs a data migration."""

    ids: NDArray[np.int64]  # of submissions
    figures: Floats  # by submission and metric: the score, lower bound and upper bound
    bits: NDArray[np.uint8]  # by metric and two submissions: whether they differ significantly

    @classmethod
    def create_empty(cls, metric_count: int) -> Self:
        bits = np.empty((metric_count, 0, 0), np.uint8)
        return cls(np.empty(0, np.int64), np.empty((0, metric_count, 3)), bits)

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        return cls(**arrays.unpack_arrays(data))

    def to_bytes(self) -> bytes:
        return arrays.pack_arrays(vars(self))

    def get_significance_matrix(
        self, metric_index: int, row_indices: list[int]
    ) -> NDArray[np.bool_]:
        return np.unpackbits(self.bits[metric_index, row_indices], axis=1)[:, row_indices].astype(
            bool
        )

    def retain_submissions(self, retained_ids: set[int]) -> Self:
        """Drop the submissions outside `retained_ids`, which have been deleted."""
        ids = [pk for pk in self.ids.tolist() if pk in retained_ids]
        return self if len(ids) == len(self.ids) else self.select_submissions(ids)

    def select_submissions(self, ids: list[int]) -> Self:
        """Return the table of the submissions `ids`, in that order."""
        index_by_id = {pk: row_index for row_index, pk in enumerate(self.ids.tolist())}
        row_indices = [index_by_id[pk] for pk in ids]
        matrices = [
            self.get_significance_matrix(metric_index, row_indices)
            for metric_index in range(len(self.bits))
        ]
        return type(self)(
            self.ids[row_indices], self.figures[row_indices], np.packbits(matrices, axis=2)
        )

    def prepend_submissions(
        self, ids: list[int], estimates: Floats, samples: NDArray[Any], *, segment_count: int
    ) -> Self:
        """`samples` is by submission and metric, for the new submissions and then the old."""
        new_count, old_count = len(ids), len(self.ids)
        estimates = np.concatenate([estimates, self.figures])
        bits = []
        for metric_index, old_bits in enumerate(self.bits):
            p_values = pairwise_p(
                estimates[:, metric_index, 0],
                samples[:, metric_index],
                segments=segment_count,
                first=new_count,
            )
            matrix = np.empty((new_count + old_count, new_count + old_count), bool)
            matrix[:new_count], matrix[:, :new_count] = p_values < ALPHA, p_values.T < ALPHA
            matrix[new_count:, new_count:] = np.unpackbits(old_bits, axis=1, count=old_count)
            bits.append(np.packbits(matrix, axis=1))
        return type(self)(np.concatenate([ids, self.ids]), estimates, np.array(bits))
