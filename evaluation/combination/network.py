"""A confusion network for each segment: the outputs aligned to a skeleton by TER's edits."""

from typing import NamedTuple

import numpy as np

from evaluation.arrays import Floats, Integers
from evaluation.combination.pool import OutputPool
from evaluation.metrics import edit_search

MAX_WORDS = 400  # a segment with a longer output gets no network
_RADIX = MAX_WORDS + 2


class ConfusionNetwork(NamedTuple):
    """The confusion networks of all segments, in compressed sparse row layout."""

    slot_starts: Integers  # segment i has the slots `slot_starts[i] : slot_starts[i + 1]`
    arc_starts: Integers  # slot j has the arcs `arc_starts[j] : arc_starts[j + 1]`
    skip_counts: Integers  # of each slot: the number of systems with no word in it
    words: Integers  # of each arc
    votes: Floats  # of each arc: (its vote count - its slot's skip count) / system count


def build_network(pool: OutputPool, skeletons: Integers) -> ConfusionNetwork:
    """`skeletons` has the pool row of each segment's skeleton."""
    rows = np.flatnonzero(np.repeat(pool.lengths.max(axis=1) <= MAX_WORDS, pool.system_count))
    steps, step_counts, token_indices = _align_to_skeletons(
        pool, rows, skeletons[rows // pool.system_count]
    )
    # A slot is a skeleton word, or the n-th extra word after it. Each output ends in END's slot.
    starts = np.repeat(np.cumsum(step_counts) - step_counts, step_counts)
    is_aligned = steps != edit_search.DELETE
    aligned_counts = np.concatenate(([0], np.cumsum(is_aligned)))
    step_indices = np.arange(len(steps))
    insertion_offsets = step_indices - np.maximum.accumulate(
        np.where(is_aligned, step_indices, starts - 1)
    )
    positions = (aligned_counts[1:] - aligned_counts[starts]) * _RADIX + insertion_offsets
    positions = positions[steps != edit_search.INSERT]
    keys, slots = np.unique(
        pool.segments[token_indices] * _RADIX**2 + positions, return_inverse=True
    )
    word_count = len(pool.words)
    arcs, vote_counts = np.unique(
        slots * word_count + pool.tokens.ids[token_indices], return_counts=True
    )
    skip_counts = pool.system_count - np.bincount(slots)
    return ConfusionNetwork(
        slot_starts=np.searchsorted(keys, np.arange(pool.segment_count + 1) * _RADIX**2),
        arc_starts=np.searchsorted(arcs, np.arange(len(keys) + 1) * word_count),
        skip_counts=skip_counts,
        words=arcs % word_count,
        votes=(vote_counts - skip_counts[arcs // word_count]) / pool.system_count,
    )


def _align_to_skeletons(
    pool: OutputPool, rows: Integers, skeletons: Integers
) -> tuple[Integers, Integers, Integers]:
    """Return all edit steps, each row's step count, and the token indices after TER shifts."""
    ids, word_spans = pool.tokens.ids, pool.tokens.spans + np.array([1, -1])
    edits = np.empty((1, 2), np.int64)
    order, trace = np.empty(MAX_WORDS, np.int64), np.empty(2 * MAX_WORDS, np.int64)
    steps: list[int] = []
    step_counts, token_indices = [], []
    for row, skeleton, (start, end) in zip(rows, skeletons, word_spans[rows].tolist(), strict=True):
        output_span, skeleton_span = word_spans[row : row + 1], word_spans[skeleton : skeleton + 1]
        step_count = edit_search.search_edits(
            ids, output_span, ids, skeleton_span, edits, order, trace
        )
        steps += [*trace[:step_count].tolist()[::-1], edit_search.MATCH]
        token_indices += [*(order[: end - start] + start).tolist(), end]
        step_counts.append(step_count + 1)
    return (
        np.array(steps, np.int64),
        np.array(step_counts, np.int64),
        np.array(token_indices, np.int64),
    )
