"""Tokenized segments in the flat form that kernels read."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Integers, Mask


@dataclass(frozen=True)
class Tokens:
    """Segment i is `ids[spans[i, 0] : spans[i, 1]]`. Equal tokens have equal ids."""

    ids: Integers
    spans: Integers

    @classmethod
    def from_lengths(cls, ids: NDArray[np.integer], lengths: Sequence[int] | Integers) -> Self:
        """Split `ids` into consecutive segments of the given `lengths`."""
        return cls(np.ascontiguousarray(ids, np.int64), build_consecutive_spans(lengths))

    @classmethod
    def from_ids(cls, segments: Sequence[Sequence[int]]) -> Self:
        ids = np.fromiter(chain.from_iterable(segments), np.int64)
        return cls.from_lengths(ids, [len(segment) for segment in segments])

    @property
    def lengths(self) -> Integers:
        return self.spans[:, 1] - self.spans[:, 0]

    def select_segments(self, rows: Integers | slice) -> Self:
        """Select or repeat segments without copying their tokens."""
        return type(self)(self.ids, np.ascontiguousarray(self.spans[rows]))


@dataclass(frozen=True)
class References:
    """Like `Tokens`, with several references for each segment. An absent one has length 0."""

    ids: Integers
    spans: Integers  # shape (segment count, reference count, 2)
    is_present: Mask  # shape (segment count, reference count)

    @classmethod
    def from_tokens(
        cls, tokens: Tokens, reference_count: int = 1, is_present: Mask | None = None
    ) -> Self:
        """Group each `reference_count` consecutive segments as the references of one segment."""
        spans = tokens.spans.reshape(-1, reference_count, 2)
        return cls(
            tokens.ids, spans, np.ones(spans.shape[:2], bool) if is_present is None else is_present
        )

    @property
    def lengths(self) -> Integers:
        return self.spans[..., 1] - self.spans[..., 0]

    @property
    def mean_lengths(self) -> NDArray[np.float64]:
        return self.lengths.sum(axis=1) / self.is_present.sum(axis=1)

    def select_segments(self, rows: Integers | slice) -> Self:
        """Select or repeat segments without copying their tokens."""
        return type(self)(self.ids, np.ascontiguousarray(self.spans[rows]), self.is_present[rows])

    def split_streams(self) -> list[Self]:
        """Return one `References` for each reference stream, with one reference per segment."""
        return [
            type(self)(
                self.ids,
                self.spans[:, index : index + 1].copy(),
                self.is_present[:, index : index + 1],
            )
            for index in range(self.spans.shape[1])
        ]


def build_consecutive_spans(lengths: Sequence[int] | Integers) -> Integers:
    length_array = np.asarray(lengths, np.int64)
    ends = np.cumsum(length_array)
    return np.column_stack((ends - length_array, ends))


def require_aligned(outputs: Tokens, references: References) -> None:
    """Raise `ValueError` if the segment counts differ, because kernels do not check bounds."""
    if len(outputs.spans) != len(references.spans):
        raise ValueError(f"{len(outputs.spans)} outputs for {len(references.spans)} references")
