"""TER's greedy search for shifts, with sacreBLEU's band, tie-breaks and limits.

Cell (i, j) of a cost table is at `i * stride + j + 1`. Only the band's cells and one on either side
are accessed, so rows overlap and a table's size is linear in the word count, not quadratic.
"""

import math

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Integers
from evaluation.kernels import kernel, subroutine

BEAM_WIDTH = 25
MAX_SHIFT_WORDS = 10
MAX_SHIFT_DISTANCE = 50
MAX_CANDIDATES = 1000
MATCH, SUBSTITUTE, DELETE, INSERT = range(4)

CostTable = NDArray[np.int32]
_INFINITE_COST = 1 << 29
_ONE = np.uint64(1)


@kernel
def search_edits(
    ids: Integers,
    spans: Integers,
    reference_ids: Integers,
    reference_spans: Integers,
    edit_counts: Integers,
    permutation: Integers,
    steps: Integers,
) -> int:
    """Fill `edit_counts` with each pair's shift count and word edit count.

    For the last pair, `permutation` receives the output's indices after the shifts and `steps` the
    trace in reverse order. Returns the length of that trace.
    """
    candidates = np.empty((MAX_CANDIDATES, 3), np.int64)
    words = np.empty(len(permutation), np.int64)
    shifted_words = np.empty(len(permutation), np.int64)
    band = np.empty((len(permutation) + 1, 2), np.int64)
    alignment = np.empty((3, len(steps) + 1), np.int64)
    tables = np.empty((3, 0), np.int32)
    step_count = 0
    for pair_index in range(len(spans)):
        output_length = spans[pair_index, 1] - spans[pair_index, 0]
        reference = reference_ids[reference_spans[pair_index, 0] : reference_spans[pair_index, 1]]
        for i in range(output_length):
            words[i], permutation[i] = ids[spans[pair_index, 0] + i], i
        stride = _compute_band(band, output_length, len(reference))
        table_size = (output_length + 1) * stride + len(reference) + 3
        if table_size > tables.shape[1]:
            tables = np.empty((3, 2 * table_size), np.int32)
        forward, backward, trial = tables[0], tables[1], tables[2]
        for cell in range(table_size):
            forward[cell] = backward[cell] = trial[cell] = _INFINITE_COST
        for j in range(band[0, 1]):
            forward[j + 1] = j
        for j in range(band[output_length, 0], band[output_length, 1]):
            backward[output_length * stride + j + 1] = len(reference) - j

        shift_count, candidate_budget, first, last = 0, MAX_CANDIDATES, 0, output_length
        while True:
            _fill_forward_costs(
                forward, forward, stride, band, words, reference, first, output_length
            )
            distance = forward[output_length * stride + len(reference) + 1]
            step_count = _trace_edits(
                forward, stride, words, output_length, reference, steps, alignment
            )
            candidate_count = _list_shifts(
                words, output_length, reference, alignment, candidates, candidate_budget
            )
            candidate_budget -= candidate_count
            # The iteration that reaches MAX_CANDIDATES applies no shift.
            if candidate_count == 0 or candidate_budget == 0:
                break
            _fill_backward_costs(backward, stride, band, words, reference, last)
            best_key = (0, MAX_SHIFT_WORDS + 1, 0, 0)
            for candidate_index in range(candidate_count):
                start, length = candidates[candidate_index, 0], candidates[candidate_index, 1]
                target = candidates[candidate_index, 2]
                first, last = _apply_shift(
                    words, shifted_words, output_length, start, length, target
                )
                if first == last:
                    continue
                # Rows before and after the shifted range are reused from `forward` and `backward`.
                _fill_forward_costs(
                    forward, trial, stride, band, shifted_words, reference, first, last
                )
                gain = distance - _compute_min_path_cost(
                    trial, backward, last * stride + 1, band, last
                )
                if (gain, length, -start, -target) > best_key:
                    best_key = (gain, length, -start, -target)
            if best_key[0] == 0:
                break
            shift_count += 1
            for values in (words, permutation):
                first, last = _apply_shift(
                    values, shifted_words, output_length, -best_key[2], best_key[1], -best_key[3]
                )
                for i in range(first, last):
                    values[i] = shifted_words[i]
        edit_counts[pair_index, 0], edit_counts[pair_index, 1] = shift_count, distance
    return step_count


@subroutine
def _compute_band(band: Integers, output_length: int, reference_length: int) -> int:
    """Fill `band` with each row's half-open column range. Return a stride that separates rows."""
    length_ratio = reference_length / output_length if output_length else 1.0
    beam_width = (
        math.ceil(length_ratio / 2 + BEAM_WIDTH) if length_ratio / 2 > BEAM_WIDTH else BEAM_WIDTH
    )
    for i in range(1, output_length + 1):
        diagonal = math.floor(i * length_ratio)
        band[i, 0] = max(0, diagonal - beam_width)
        band[i, 1] = min(reference_length + 1, diagonal + beam_width)
    band[output_length, 1] = reference_length + 1
    band[0, 0], band[0, 1] = 0, band[min(1, output_length), 1]
    return min(reference_length, 2 * beam_width + int(length_ratio)) + 4


@subroutine
def _fill_forward_costs(
    initial_table: CostTable,
    table: CostTable,
    stride: int,
    band: Integers,
    words: Integers,
    reference: Integers,
    first: int,
    last: int,
) -> None:
    """Fill rows `first` + 1 to `last` with prefix costs. Row `first` is in `initial_table`."""
    for i in range(first + 1, last + 1):
        previous_table = initial_table if i == first + 1 else table
        # Unsigned indices avoid Numba's wraparound check.
        previous_row, current_row = np.uint64((i - 1) * stride + 1), np.uint64(i * stride + 1)
        first_column, word, left_cost = np.uint64(band[i, 0]), words[i - 1], _INFINITE_COST
        if first_column == 0:
            left_cost = table[current_row] = previous_table[previous_row] + 1
            first_column = _ONE
        for j in range(first_column, np.uint64(band[i, 1])):
            cost = min(
                previous_table[previous_row + j - _ONE] + (reference[j - _ONE] != word),
                previous_table[previous_row + j] + 1,
            )
            left_cost = table[current_row + j] = min(cost, left_cost + 1)


@subroutine
def _fill_backward_costs(
    table: CostTable, stride: int, band: Integers, words: Integers, reference: Integers, last: int
) -> None:
    """Fill the rows before `last` with suffix costs."""
    for i in range(last - 1, 0, -1):
        next_row, current_row, right_cost = (i + 1) * stride + 1, i * stride + 1, _INFINITE_COST
        for j in range(band[i, 1] - 1, band[i, 0] - 1, -1):
            cost = table[np.uint64(next_row + j)] + 1
            if j < len(reference):
                is_mismatch = reference[np.uint64(j)] != words[i]
                cost = min(cost, table[np.uint64(next_row + j + 1)] + is_mismatch)
            right_cost = table[np.uint64(current_row + j)] = min(cost, right_cost + 1)


@subroutine
def _compute_min_path_cost(
    forward: CostTable, backward: CostTable, row_offset: int, band: Integers, row: int
) -> int:
    min_cost = _INFINITE_COST
    for cell in range(np.uint64(row_offset + band[row, 0]), np.uint64(row_offset + band[row, 1])):
        min_cost = min(min_cost, forward[cell] + backward[cell])
    return min_cost


@subroutine
def _trace_edits(
    table: CostTable,
    stride: int,
    words: Integers,
    output_length: int,
    reference: Integers,
    steps: Integers,
    alignment: Integers,
) -> int:
    """Backtrack from the last cell, fill `steps` and return the step count.

    Row 0 of `alignment` flags mismatched output words, and row 1 mismatched reference words. Row 2
    holds, for each reference prefix, the length of the output prefix aligned with it.
    """
    i, j, step_count = output_length, len(reference), 0
    alignment[2, 0] = 0
    while i or j:
        cell = i * stride + j + 1
        is_mismatch = i == 0 or j == 0 or words[i - 1] != reference[j - 1]
        if i and j and table[cell] == table[cell - stride - 1] + is_mismatch:
            step = SUBSTITUTE if is_mismatch else MATCH
        else:
            step = DELETE if i and table[cell] == table[cell - stride] + 1 else INSERT
        if step != DELETE:
            alignment[2, j] = i
            j -= 1
            alignment[1, j] = step != MATCH
        if step != INSERT:
            i -= 1
            alignment[0, i] = step != MATCH
        steps[step_count] = step
        step_count += 1
    return step_count


@subroutine
def _list_shifts(
    words: Integers,
    output_length: int,
    reference: Integers,
    alignment: Integers,
    candidates: Integers,
    max_count: int,
) -> int:
    """Write up to `max_count` rows (start, length, target) to `candidates`; return the count."""
    count, reference_length = 0, len(reference)
    for start in range(output_length):
        word = words[start]
        for match_start in range(
            max(0, start - MAX_SHIFT_DISTANCE),
            min(reference_length, start + MAX_SHIFT_DISTANCE + 1),
        ):
            if reference[np.uint64(match_start)] != word:
                continue
            has_output_error = has_reference_error = 0
            for length in range(
                1, min(MAX_SHIFT_WORDS, output_length - start, reference_length - match_start) + 1
            ):
                if words[start + length - 1] != reference[match_start + length - 1]:
                    break
                has_output_error |= alignment[0, start + length - 1]
                has_reference_error |= alignment[1, match_start + length - 1]
                if (
                    not (has_output_error and has_reference_error)
                    or start < alignment[2, match_start + 1] <= start + length
                ):
                    continue
                for j in range(match_start, match_start + length + 1):
                    if j == match_start or alignment[2, j] != alignment[2, j - 1]:
                        candidates[count, 0], candidates[count, 1] = start, length
                        candidates[count, 2] = alignment[2, j]
                        count += 1
                        if count == max_count:
                            return count
    return count


@subroutine
def _apply_shift(
    words: Integers,
    shifted_words: Integers,
    output_length: int,
    start: int,
    length: int,
    target: int,
) -> tuple[int, int]:
    """Write the range that the shift changes to `shifted_words`, and return its bounds."""
    if target < start:
        first, middle, last = target, start, start + length
    else:
        # A `target` inside the shifted range is relative to its end, as in sacreBLEU.
        first, middle = start, start + length
        last = target if target > middle else min(output_length, target + length)
    if middle == last:
        return first, first
    for i in range(middle, last):
        shifted_words[first + i - middle] = words[i]
    for i in range(first, middle):
        shifted_words[last - middle + i] = words[i]
    return first, last
