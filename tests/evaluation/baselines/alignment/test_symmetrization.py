import numpy as np
import pytest

from evaluation.baselines.alignment.cells import build_grids
from evaluation.baselines.alignment.symmetrization import symmetrize_links
from evaluation.tokens import Tokens


# One row per source word. f is a forward link, b a backward link, and x a link of both.
@pytest.mark.parametrize(
    ("directional", "expected"),
    [
        pytest.param("x. .x", "x. .x", id="the intersection is retained"),
        pytest.param("xff ... ...", "xxx ... ...", id="adjacent links are added transitively"),
        pytest.param("x.. .fb ...", "x.. .xx ...", id="diagonal neighbours are added"),
        pytest.param(
            "x.f ... ...", "x.. ... ...", id="an isolated link of an aligned word is dropped"
        ),
        pytest.param(
            "x.. ... ..b", "x.. ... ..x", id="an isolated link of two unaligned words is added"
        ),
    ],
)
def test_symmetrization_follows_grow_diag_final_and(directional, expected):
    grid = np.array(list(map(list, directional.split())))
    posteriors = np.column_stack([np.isin(grid, ["x", direction]).ravel() for direction in "fb"])
    grids = build_grids(*(Tokens.from_ids([range(size)]) for size in grid.shape), 10)
    result = np.full(grid.shape, ".")
    result[symmetrize_links(grids, posteriors.astype(np.float32))] = "x"
    assert " ".join(map("".join, result)) == expected
