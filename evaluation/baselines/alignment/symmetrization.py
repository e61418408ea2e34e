"""Symmetrization of two directional alignments (Koehn, Och and Marcu, 2003)."""

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Integers
from evaluation.baselines.alignment.cells import AlignmentGrids
from evaluation.kernels import kernel

_FORWARD, _BACKWARD, _SELECTED = 1, 2, 4
_NEIGHBOUR_OFFSETS = np.array(
    [(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)]
)
_MIN_POSTERIOR = 0.3


def symmetrize_links(
    grids: AlignmentGrids, posteriors: NDArray[np.float32]
) -> tuple[Integers, Integers]:
    """Return each link's token index in the source and in the target text, in source order.

    This is the grow-diag-final-and heuristic. Column 0 of `posteriors` has each cell's probability
    as a target word's link, and column 1 as a source word's link.
    """
    flags = np.zeros(grids.cell_count, np.uint8)
    max_length = max(grids.row_counts.max(initial=0), grids.column_counts.max(initial=0))
    _select_links(grids, posteriors, flags, np.empty((2, max_length), np.bool_), _MIN_POSTERIOR)
    cells = np.flatnonzero(flags & _SELECTED)
    sentence_indices = np.searchsorted(grids.first_cells, cells, side="right") - 1
    rows, columns = np.divmod(
        cells - grids.first_cells[sentence_indices], grids.column_counts[sentence_indices]
    )
    source_indices = grids.source_starts[sentence_indices] + rows
    target_indices = grids.target_starts[sentence_indices] + columns
    return source_indices, target_indices


@kernel
def _select_links(
    grids: AlignmentGrids,
    posteriors: NDArray[np.float32],
    flags: NDArray[np.uint8],
    is_linked: NDArray[np.bool_],
    min_posterior: float,
) -> None:
    for sentence_index in range(len(grids.row_counts)):
        row_count = grids.row_counts[sentence_index]
        column_count = grids.column_counts[sentence_index]
        first_cell = grids.first_cells[sentence_index]
        for side in range(2):  # flag each word's most probable link
            word_count, word_stride, position_count, position_stride = (
                (row_count, column_count, column_count, 1)
                if side
                else (column_count, 1, row_count, column_count)
            )
            for word_index in range(word_count):
                is_linked[1 - side, word_index] = False
                best_cell = start = first_cell + word_index * word_stride
                for cell in range(start, start + position_count * position_stride, position_stride):
                    if posteriors[cell, side] > posteriors[best_cell, side]:
                        best_cell = cell
                if posteriors[best_cell, side] >= min_posterior:
                    flags[best_cell] |= _BACKWARD if side else _FORWARD

        for cell in range(row_count * column_count):
            if flags[first_cell + cell] == _FORWARD | _BACKWARD:
                flags[first_cell + cell] = _SELECTED
                is_linked[0, cell // column_count] = is_linked[1, cell % column_count] = True

        has_changed = True
        while has_changed:
            has_changed = False
            for cell in range(row_count * column_count):
                for k in range(
                    len(_NEIGHBOUR_OFFSETS) if flags[first_cell + cell] == _SELECTED else 0
                ):
                    i = cell // column_count + _NEIGHBOUR_OFFSETS[k, 0]
                    j = cell % column_count + _NEIGHBOUR_OFFSETS[k, 1]
                    is_in_bounds = 0 <= i < row_count and 0 <= j < column_count
                    neighbour_cell = first_cell + i * column_count + j
                    if (
                        is_in_bounds
                        and flags[neighbour_cell]
                        and not (is_linked[0, i] and is_linked[1, j])
                    ):
                        flags[neighbour_cell] = _SELECTED
                        is_linked[0, i] = is_linked[1, j] = has_changed = True

        for direction in (_FORWARD, _BACKWARD):
            for cell in range(row_count * column_count):
                if flags[first_cell + cell] == direction:
                    i, j = cell // column_count, cell % column_count
                    if not (is_linked[0, i] or is_linked[1, j]):
                        flags[first_cell + cell] = _SELECTED
                        is_linked[0, i] = is_linked[1, j] = True
