"""The alignment matrices of a bitext: one cell per source and target token of a sentence pair."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Integers
from evaluation.kernels import kernel
from evaluation.tokens import Tokens


class AlignmentGrids(NamedTuple):
    """One grid per sentence pair, with a row per source word and a column per target word."""

    first_cells: Integers
    source_starts: Integers
    target_starts: Integers
    row_counts: Integers
    column_counts: Integers

    @property
    def cell_count(self) -> int:
        return int(self.row_counts @ self.column_counts)


def build_grids(source: Tokens, target: Tokens, max_length: int) -> AlignmentGrids:
    """A pair with an empty side, or a side longer than `max_length`, gets an empty grid."""
    lengths = np.array([source.lengths, target.lengths])
    row_counts, column_counts = lengths * ((lengths > 0) & (lengths <= max_length)).all(axis=0)
    first_cells = np.cumsum(row_counts * column_counts) - row_counts * column_counts
    return AlignmentGrids(
        first_cells, source.spans[:, 0].copy(), target.spans[:, 0].copy(), row_counts, column_counts
    )


def index_word_pairs(
    grids: AlignmentGrids, source: Integers, target: Integers
) -> tuple[NDArray[np.int32], Integers, Integers]:
    """Return each cell's word pair id, and each distinct pair's source word and target word."""
    sentence_indices = np.repeat(np.arange(len(grids.row_counts)), grids.row_counts)
    row_indices = (
        np.arange(len(sentence_indices))
        - (np.cumsum(grids.row_counts) - grids.row_counts)[sentence_indices]
    )
    words = source[grids.source_starts[sentence_indices] + row_indices]
    widths = grids.column_counts[sentence_indices]
    first_cells = grids.first_cells[sentence_indices] + row_indices * widths
    row_table: Integers = np.column_stack(
        (words, first_cells, grids.target_starts[sentence_indices], widths)
    )
    cell_pair_ids = np.empty(grids.cell_count, np.int32)
    pairs = np.empty((grids.cell_count, 2), np.int32)  # only the written pages use memory
    latest_pair_ids = np.full(target.max(initial=0) + 1, -1)
    pair_count = _assign_pair_ids(
        row_table[np.argsort(words, kind="stable")], target, latest_pair_ids, cell_pair_ids, pairs
    )
    return (
        cell_pair_ids,
        pairs[:pair_count, 0].astype(np.int64),
        pairs[:pair_count, 1].astype(np.int64),
    )


@kernel
def _assign_pair_ids(
    row_table: Integers,
    target: Integers,
    latest_pair_ids: Integers,
    cell_pair_ids: NDArray[np.int32],
    pairs: NDArray[np.int32],
) -> int:
    """Fill `cell_pair_ids` and `pairs`, and return the number of distinct pairs.

    `row_table` is sorted by source word, so only a target word's latest pair can match.
    """
    pair_count = 0
    for row in range(len(row_table)):
        source_word = row_table[row, 0]
        for column in range(row_table[row, 3]):
            target_word = target[row_table[row, 2] + column]
            if (
                latest_pair_ids[target_word] < 0
                or pairs[latest_pair_ids[target_word], 0] != source_word
            ):
                pairs[pair_count, 0], pairs[pair_count, 1] = source_word, target_word
                latest_pair_ids[target_word] = pair_count
                pair_count += 1
            cell_pair_ids[row_table[row, 1] + column] = latest_pair_ids[target_word]
    return pair_count
