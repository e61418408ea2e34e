"""Link probabilities under IBM Model 1 and the HMM model (Vogel, Ney and Tillmann, 1996)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Floats, Integers
from evaluation.baselines.alignment.cells import AlignmentGrids
from evaluation.kernels import kernel

MAX_WORDS = 120
ZERO_JUMP_INDEX = MAX_WORDS + 1  # the index of distance 0 in a jump table
NULL_PROBABILITY = 0.2


class ParameterTable(NamedTuple):
    """Probabilities, or expected counts, for generating one side of a bitext from the other."""

    pairs: Floats  # of a word, given the word that it is linked to
    unlinked: Floats  # of a word, given the null word
    jumps: Floats  # of the distance between the links of consecutive words


@kernel
def _add_scaled_values(
    sums: Floats, sums_start: int, values: Floats, values_start: int, scale: float, length: int
) -> None:
    for k in range(length):  # unsigned indices let the loop use vector instructions
        sums[np.uint64(sums_start + k)] += scale * values[np.uint64(values_start + k)]


@kernel
def _compute_model_one_posteriors(
    links: Floats, unlinked: Floats, word_count: int, position_count: int
) -> None:
    """Replace `links[j, i]`, the probability of word j given position i, with its posterior."""
    for j in range(word_count):
        total = unlinked[j]
        for i in range(position_count):
            total += links[j, i]
        for i in range(position_count):
            links[j, i] /= total


@kernel
def _compute_hmm_posteriors(
    links: Floats,
    unlinked: Floats,
    word_count: int,
    position_count: int,
    jumps: Floats,
    jump_counts: Floats,
    alpha: Floats,
    workspace: Floats,
) -> None:
    """Replace `links` with HMM posteriors by forward-backward, and add to `jump_counts`.

    `alpha[j, i]` is the probability that the last link before word j went to position i - 1, or,
    for i = 0, that there was none. The last word is followed by a jump past the last position.
    """
    scales = workspace[0]
    jump_scales = workspace[1]
    incoming = workspace[2]
    beta = workspace[3]
    previous_beta = workspace[4]
    for i in range(position_count + 1):
        total = 0.0
        for k in range(position_count + 1):
            total += jumps[ZERO_JUMP_INDEX + 1 + k - i]
        jump_scales[i] = (1 - NULL_PROBABILITY) / total
        alpha[0, i] = i == 0
    for j in range(word_count):
        for k in range(position_count):
            incoming[k] = 0
        for i in range(position_count + 1):
            _add_scaled_values(
                incoming,
                0,
                jumps,
                ZERO_JUMP_INDEX + 1 - i,
                alpha[j, i] * jump_scales[i],
                position_count,
            )
        total = null_score = NULL_PROBABILITY * unlinked[j]
        for k in range(position_count):
            total += incoming[k] * links[j, k]
        scales[j] = scale = 1 / total
        alpha[j + 1, 0] = alpha[j, 0] * null_score * scale
        for k in range(position_count):
            alpha[j + 1, k + 1] = (incoming[k] * links[j, k] + alpha[j, k + 1] * null_score) * scale

    total = 0.0
    for i in range(position_count + 1):
        beta[i] = jump_scales[i] * jumps[ZERO_JUMP_INDEX + 1 + position_count - i]
        total += beta[i] * alpha[word_count, i]
    for i in range(position_count + 1):
        beta[i] /= total
        jump_counts[ZERO_JUMP_INDEX + 1 + position_count - i] += (
            alpha[word_count, i] * jump_scales[i] / total
        )
    reversed_jumps = workspace[5]
    for distance in range(-position_count, position_count + 1):
        reversed_jumps[ZERO_JUMP_INDEX + distance] = jumps[ZERO_JUMP_INDEX - distance]
    for j in range(word_count - 1, -1, -1):
        null_score = NULL_PROBABILITY * unlinked[j] * scales[j]
        for i in range(position_count + 1):
            previous_beta[i] = 0
        for k in range(position_count):
            incoming[k] = links[j, k] * scales[j] * beta[k + 1]
            _add_scaled_values(
                previous_beta,
                0,
                reversed_jumps,
                ZERO_JUMP_INDEX - 1 - k,
                incoming[k],
                position_count + 1,
            )
            link_mass = alpha[j + 1, k + 1] - alpha[j, k + 1] * null_score
            links[j, k] = max(link_mass, 0.0) * beta[k + 1]
        for i in range(position_count + 1):
            weight = alpha[j, i] * jump_scales[i]
            _add_scaled_values(
                jump_counts, ZERO_JUMP_INDEX + 1 - i, incoming, 0, weight, position_count
            )
            beta[i] = previous_beta[i] * jump_scales[i] + beta[i] * null_score


@kernel
def accumulate_expected_counts(
    grids: AlignmentGrids,
    cell_pair_ids: NDArray[np.int32],
    source: Integers,
    target: Integers,
    tables: tuple[ParameterTable, ParameterTable],
    counts: tuple[ParameterTable, ParameterTable],
    use_hmm: bool,
    posteriors: NDArray[np.float32],
    workspace: Floats,
) -> None:
    """Count each link by the product of both directions' posteriors.

    This is alignment by agreement (Liang, Taskar and Klein, 2006). `tables[0]` generates the
    target. The caller must multiply the jump counts by the jump probabilities. Unless `posteriors`
    is empty, each direction's link posteriors are added to it.
    """
    forward, backward, unlinked = workspace[0], workspace[1], workspace[4, 0]
    for sentence_index in range(len(grids.row_counts)):
        row_count = grids.row_counts[sentence_index]
        column_count = grids.column_counts[sentence_index]
        first_cell = grids.first_cells[sentence_index]
        for i in range(row_count):
            for j in range(column_count):
                pair_id = cell_pair_ids[first_cell + i * column_count + j]
                forward[j, i], backward[i, j] = tables[0].pairs[pair_id], tables[1].pairs[pair_id]
        for side in range(2 if row_count else 0):
            text = (
                source[grids.source_starts[sentence_index] :]
                if side
                else target[grids.target_starts[sentence_index] :]
            )
            word_count, position_count = (
                (row_count, column_count) if side else (column_count, row_count)
            )
            links, table, side_counts = workspace[side], tables[side], counts[side]
            for j in range(word_count):
                unlinked[j] = table.unlinked[text[j]]
            if use_hmm:
                _compute_hmm_posteriors(
                    links,
                    unlinked,
                    word_count,
                    position_count,
                    table.jumps,
                    side_counts.jumps,
                    workspace[2],
                    workspace[3],
                )
            else:
                _compute_model_one_posteriors(links, unlinked, word_count, position_count)
            for j in range(word_count):
                null_posterior = 1.0
                for i in range(position_count):
                    null_posterior -= links[j, i]
                side_counts.unlinked[text[j]] += max(null_posterior, 0.0)
        pair_counts = counts[0].pairs
        for i in range(row_count):
            for j in range(column_count):
                cell = first_cell + i * column_count + j
                pair_counts[cell_pair_ids[cell]] += forward[j, i] * backward[i, j]
                if len(posteriors):
                    posteriors[cell, 0] += forward[j, i]
                    posteriors[cell, 1] += backward[i, j]
