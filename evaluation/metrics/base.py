from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Floats
from evaluation.errors import InputError

type Statistics = NDArray[Any]  # one row per segment
type Aggregate = Callable[[Statistics, Floats], Floats]


@dataclass(frozen=True)
class Metric:
    """Converts per-segment statistics to scores, without the text or the references.

    `aggregate(statistics, weights)` returns one score for each row of `weights`, which holds one
    weight per segment. Subsets, bootstrap samples and permutations are all such rows.
    """

    name: str
    label: str
    aggregate: Aggregate
    higher_is_better: bool = True
    decimals: int = 2

    def score(self, statistics: Statistics) -> float:
        return float(self.aggregate(statistics, np.ones((1, len(statistics))))[0])

    def score_segments(self, statistics: Statistics) -> Floats:
        """Return one score for each row of `statistics`."""
        return np.array([self.score(row[np.newaxis]) for row in statistics])

    def compute_gain[Scores: (float, Floats)](self, first: Scores, second: Scores) -> Scores:
        """Return the improvement from `first` to `second`: positive if `second` is better."""
        return second - first if self.higher_is_better else first - second


@dataclass(frozen=True)
class Score:
    score: float
    signature: str
    statistics: Statistics = field(repr=False, compare=False)


@dataclass(frozen=True)
class SumAggregate:
    """An `Aggregate` that applies `formula` to the weighted column sums of the statistics."""

    formula: Callable[[Floats], Floats]

    def __call__(self, statistics: Statistics, weights: Floats) -> Floats:
        return self.formula(weights @ statistics.astype(np.float64))


def require_known_metrics(names: Iterable[str], metrics: Mapping[str, Metric]) -> None:
    for name in names:
        if name not in metrics:
            raise InputError(f"Unknown metric '{name[:40]}'. Choose from {', '.join(metrics)}.")
