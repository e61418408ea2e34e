"""Extraction of the phrase pairs that are consistent with a word alignment."""

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Integers
from evaluation.baselines.alignment import Alignment
from evaluation.baselines.phrase.features import MONOTONE, RETURN, SKIP, SWAP
from evaluation.kernels import kernel

MAX_PHRASE_LENGTH = 7

OCCURRENCE = np.dtype(
    [
        ("source", np.int32),  # the start index in the source text
        ("target", np.int32),
        ("source_length", np.int8),
        ("target_length", np.int8),
        ("from_previous", np.int8),  # orientations
        ("to_next", np.int8),
    ]
)
_UNLINKED_INDEX = 1 << 40


def extract_phrase_pairs(alignment: Alignment) -> NDArray[np.void]:
    """Return the span pairs of up to MAX_PHRASE_LENGTH words that are consistent with the links.

    A pair is consistent if it contains a link, and no link joins a word in it to a word outside it.
    """
    source, target = alignment.source, alignment.target
    arguments = (
        source.spans,
        target.spans,
        _compute_link_bounds(alignment.source_indices, alignment.target_indices, len(source.ids)),
        _compute_link_bounds(alignment.target_indices, alignment.source_indices, len(target.ids)),
    )
    occurrences = np.empty(_write_occurrences(*arguments, np.empty(0, OCCURRENCE)), OCCURRENCE)
    _write_occurrences(*arguments, occurrences)
    return occurrences


def _compute_link_bounds(indices: Integers, linked_indices: Integers, token_count: int) -> Integers:
    """Return each token's first and last linked index. The last is -1 for an unlinked token."""
    first, last = np.full(token_count, _UNLINKED_INDEX), np.full(token_count, -1)
    np.minimum.at(first, indices, linked_indices)
    np.maximum.at(last, indices, linked_indices)
    return np.column_stack((first, last))


@kernel
def _classify_orientation(
    link_bounds: Integers, first: int, last: int, next_first: int, next_last: int, target_index: int
) -> int:
    """Return the orientation of source span `next_first..next_last` after `first..last`.

    Words between the spans are ignored if they are unlinked or linked only before `target_index`.
    """
    is_forward = next_last > last
    for index in range(
        last + 1 if is_forward else next_last + 1, next_first if is_forward else first
    ):
        if link_bounds[index, 1] >= target_index:
            return SKIP if is_forward else RETURN
    return MONOTONE if is_forward else SWAP


@kernel
def _write_occurrences(
    source_spans: Integers,
    target_spans: Integers,
    source_bounds: Integers,
    target_bounds: Integers,
    occurrences: NDArray[np.void],
) -> int:
    """Return the number of occurrences, and write as many as fit into `occurrences`."""
    occurrence_count = 0
    for row in range(len(source_spans)):
        for first in range(source_spans[row, 0], source_spans[row, 1]):
            low, high = _UNLINKED_INDEX, -1
            for last in range(first, min(first + MAX_PHRASE_LENGTH, source_spans[row, 1])):
                low, high = min(low, source_bounds[last, 0]), max(high, source_bounds[last, 1])
                is_consistent = 0 <= high - low < MAX_PHRASE_LENGTH
                for index in range(low, high + 1 if is_consistent else low):
                    is_consistent &= (
                        target_bounds[index, 0] >= first and target_bounds[index, 1] <= last
                    )
                if not is_consistent:
                    continue

                before, after = low - 1, high + 1  # the nearest linked target words
                while before >= target_spans[row, 0] and target_bounds[before, 1] < 0:
                    before -= 1
                while after < target_spans[row, 1] and target_bounds[after, 1] < 0:
                    after += 1
                adjacent_first = adjacent_last = source_spans[row, 0] - 1
                if before >= target_spans[row, 0]:
                    adjacent_first = target_bounds[before, 0]
                    adjacent_last = target_bounds[before, 1]
                from_previous = _classify_orientation(
                    source_bounds, adjacent_first, adjacent_last, first, last, low
                )
                adjacent_first = adjacent_last = source_spans[row, 1]
                if after < target_spans[row, 1]:
                    adjacent_first, adjacent_last = target_bounds[after, 0], target_bounds[after, 1]
                to_next = _classify_orientation(
                    source_bounds, first, last, adjacent_first, adjacent_last, after
                )

                for start in range(max(before + 1, high + 1 - MAX_PHRASE_LENGTH), low + 1):
                    for end in range(high + 1, min(after, start + MAX_PHRASE_LENGTH) + 1):
                        if occurrence_count < len(occurrences):
                            pair = occurrences[occurrence_count]
                            pair["source"], pair["source_length"] = first, last + 1 - first
                            pair["target"], pair["target_length"] = start, end - start
                            pair["from_previous"], pair["to_next"] = from_previous, to_next
                        occurrence_count += 1
    return occurrence_count
