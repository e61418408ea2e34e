from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.baselines.alignment.cells import build_grids, index_word_pairs
from evaluation.baselines.alignment.expectation import (
    NULL_PROBABILITY,
    ZERO_JUMP_INDEX,
    ParameterTable,
    accumulate_expected_counts,
)
from evaluation.tokens import Tokens

JUMP_TABLE_SIZE = 2 * ZERO_JUMP_INDEX + 1


def sum_over_alignments(emissions, unlinked, jumps):
    """Return the link posteriors and expected jump counts, by enumerating every alignment."""
    word_count, position_count = emissions.shape
    links, counts, total = np.zeros(emissions.shape), np.zeros(JUMP_TABLE_SIZE), 0.0

    def get_jump_probability(last_position, position):
        row = jumps[
            ZERO_JUMP_INDEX - last_position : ZERO_JUMP_INDEX - last_position + position_count + 1
        ]
        return (1 - NULL_PROBABILITY) * row[position] / row.sum()

    for path in product([None, *range(position_count)], repeat=word_count):
        probability, last_position, jump_indices = 1.0, -1, []
        for word_index, position in enumerate([*path, position_count]):
            if position is None:
                probability *= NULL_PROBABILITY * unlinked[word_index]
                continue
            probability *= get_jump_probability(last_position, position) * (
                emissions[word_index, position] if word_index < word_count else 1
            )
            jump_indices.append(ZERO_JUMP_INDEX + position - last_position)
            last_position = position
        total += probability
        np.add.at(counts, jump_indices, probability)
        for word_index, position in enumerate(path):
            if position is not None:
                links[word_index, position] += probability
    return links / total, counts / total


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(1, 4), st.integers(1, 4), st.integers(0, 999))
def test_forward_backward_equals_the_sum_over_all_alignments(row_count, column_count, seed):
    generator = np.random.default_rng(seed)
    source, target = Tokens.from_ids([range(row_count)]), Tokens.from_ids([range(column_count)])
    grids = build_grids(source, target, 10)
    cell_pair_ids = index_word_pairs(grids, source.ids, target.ids)[0]
    sizes = (grids.cell_count, 4, JUMP_TABLE_SIZE)
    tables = tuple(
        ParameterTable(*(generator.uniform(0.01, 1, size) for size in sizes)) for _ in range(2)
    )
    counts = tuple(ParameterTable(*map(np.zeros, sizes)) for _ in range(2))
    posteriors, workspace = (
        np.zeros((grids.cell_count, 2), np.float32),
        np.empty((5, JUMP_TABLE_SIZE, JUMP_TABLE_SIZE)),
    )
    accumulate_expected_counts(
        grids, cell_pair_ids, source.ids, target.ids, tables, counts, True, posteriors, workspace
    )

    for side, (table, side_counts) in enumerate(zip(tables, counts, strict=True)):
        emissions, actual = (
            values.reshape(row_count, column_count)
            for values in (table.pairs[cell_pair_ids], posteriors[:, side])
        )
        if side == 0:
            emissions, actual = emissions.T, actual.T
        links, jumps = sum_over_alignments(emissions, table.unlinked, table.jumps)
        assert actual == pytest.approx(links, abs=1e-6)
        assert side_counts.jumps * table.jumps == pytest.approx(jumps, abs=1e-9)
    assert counts[0].pairs[cell_pair_ids] == pytest.approx(posteriors.prod(axis=1), abs=1e-6)
