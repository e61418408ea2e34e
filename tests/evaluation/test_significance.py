import random
from itertools import product

import numpy as np
import pytest
from sacrebleu import BLEU

from evaluation import Scorer
from evaluation.errors import InputError
from evaluation.metrics.base import Metric
from evaluation.metrics.translation import METRICS
from evaluation.significance import (
    RankRange,
    interval,
    pairwise_p,
    places,
    randomization_p,
    resample,
)

TER = METRICS["ter"]


def simulate_systems(rng, error_rates, segment_count=200):
    """Return TER statistics for each of `error_rates`, with a shared per-segment difficulty."""
    lengths = rng.integers(5, 40, segment_count)
    difficulty = rng.uniform(0.5, 1.5, segment_count)
    return [
        np.column_stack((rng.binomial(lengths, error_rate * difficulty), lengths))
        for error_rate in error_rates
    ]


def compute_bootstrap_p(statistics):
    samples = [resample(TER, system) for system in statistics]
    scores = [TER.score(system) for system in statistics]
    return pairwise_p(scores, samples, segments=len(statistics[0]))


def test_identical_systems_get_a_p_of_one():
    (system,) = simulate_systems(np.random.default_rng(0), [0.4])
    assert compute_bootstrap_p([system, system]).tolist() == [[1, 1], [1, 1]]
    assert randomization_p(TER, system, system, trials=200) == 1


def test_a_real_difference_is_significant_in_either_order():
    better, worse = simulate_systems(np.random.default_rng(0), [0.3, 0.4])
    assert compute_bootstrap_p([better, worse]) == pytest.approx(
        np.array([[1, 1 / 1001], [1 / 1001, 1]])
    )
    assert randomization_p(TER, better, worse, trials=999) == pytest.approx(0.001)
    assert randomization_p(TER, worse, better, trials=999) == pytest.approx(0.001)


def test_false_positives_are_near_their_nominal_rate():
    rng = np.random.default_rng(1)
    pairs = [simulate_systems(rng, [0.4, 0.4]) for _ in range(600)]
    assert 0.03 < np.mean([compute_bootstrap_p(pair)[0, 1] < 0.05 for pair in pairs]) < 0.07
    assert 0.03 < np.mean([randomization_p(TER, *pair, trials=400) < 0.05 for pair in pairs]) < 0.07


def test_randomization_approaches_the_exact_permutation_test():
    first, second = simulate_systems(np.random.default_rng(2), [0.3, 0.4], segment_count=8)
    differences = first[:, 0] - second[:, 0]
    exact_p = np.mean(
        np.abs(list(product([1, -1], repeat=8)) @ differences) >= abs(sum(differences))
    )
    assert randomization_p(TER, first, second) == pytest.approx(exact_p, abs=0.015)


@pytest.mark.parametrize("first", [0, 1, 3, 4])
def test_the_first_rows_alone_equal_those_of_all_pairs(first):
    samples = np.random.default_rng(0).normal(size=(4, 200))
    all_pairs = pairwise_p(samples[:, 0], samples)
    assert np.array_equal(pairwise_p(samples[:, 0], samples, first=first), all_pairs[:first])


def test_the_segment_count_bounds_p_from_below():
    assert compute_bootstrap_p([np.array([[1, 9]] * 3), np.array([[5, 9]] * 3)])[0, 1] == 0.25


def test_the_seed_determines_the_samples():
    (system,) = simulate_systems(np.random.default_rng(0), [0.4])
    assert np.array_equal(resample(TER, system), resample(TER, system.copy()))
    assert not np.array_equal(resample(TER, system), resample(TER, system, seed=1))


def test_the_interval_is_as_wide_as_sacrebleus():
    rng = random.Random(0)
    outputs, references = ([" ".join(rng.choices("abc", k=6)) for _ in range(701)] for _ in "ab")
    statistics = Scorer([references]).score(outputs)["bleu"].statistics
    low, high = interval(resample(METRICS["bleu"], statistics))
    expected = BLEU().corpus_score(outputs, [references], n_bootstrap=1000)._ci
    assert (high - low) / 2 == pytest.approx(expected, abs=1e-4)


def test_the_interval_of_a_distinct_count_contains_the_count():
    distinct_metric = Metric(
        "distinct", "Distinct", lambda _, weights: (weights > 0).sum(axis=1) * 1.0
    )
    low, high = interval(resample(distinct_metric, np.ones((300, 1))))
    assert 280 < low < 300 < high < 320


def test_ties_share_a_rank_and_clusters_split_only_where_every_pair_differs():
    scores = np.array([20, 30, 29, 28, 20, 40])
    p = np.where(np.abs(scores[:, None] - scores) <= 1, 0.5, 0.001)
    expected = [(5, 5, 6, 3), (2, 2, 3, 2), (3, 2, 4, 2), (4, 3, 4, 2), (5, 5, 6, 3), (1, 1, 1, 1)]
    assert places(scores, p, higher_is_better=True) == [RankRange(*row) for row in expected]
    assert places(-scores, p, higher_is_better=False) == [RankRange(*row) for row in expected]


def test_zero_or_one_system_can_be_ranked():
    assert places([], pairwise_p([], []), higher_is_better=True) == []
    assert places([3], pairwise_p([3], [[3, 4]]), higher_is_better=True) == [RankRange(1, 1, 1, 1)]


def test_invalid_statistics_are_rejected():
    with pytest.raises(InputError, match="at least one segment"):
        resample(TER, np.empty((0, 2)))
    with pytest.raises(InputError, match="2 segments, and the other 3"):
        randomization_p(TER, np.ones((2, 2)), np.ones((3, 2)))
