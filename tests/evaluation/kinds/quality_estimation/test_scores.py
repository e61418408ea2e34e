"""Quality-estimation metrics, against SciPy."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import pearsonr, spearmanr

from evaluation import significance
from evaluation.errors import InputError
from evaluation.kinds import get_kind

KIND = get_kind("quality-estimation")


def score_predictions(predictions, *label_sets):
    references = [list(map(str, labels)) for labels in label_sets]
    scorer = KIND.scorer(references, "de", KIND.default_metrics, cased=False)
    return scorer.score(list(map(str, predictions)))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(-5, 5), st.integers(0, 9), st.integers(0, 3)), min_size=3))
def test_weighted_scores_equal_those_of_repeated_rows(rows):
    predictions, labels, weights = np.array(rows).T
    x, y = np.repeat(predictions, weights), np.repeat(labels, weights)
    assume(len(set(x)) > 1 and len(set(y)) > 1)
    expected = {
        "pearson": pearsonr(x, y).statistic,
        "spearman": spearmanr(x, y).statistic,
        "mae": np.abs(x - y).mean(),
        "rmse": np.sqrt(np.square(x - y).mean()),
    }
    for name, result in score_predictions(predictions, labels).items():
        [actual] = KIND.metrics[name].aggregate(result.statistics, weights[None].astype(float))
        assert actual == pytest.approx(expected[name], abs=1e-9)


def test_a_constant_has_no_correlation_in_any_sample():
    actual = score_predictions([0.1] * 7, range(7))
    assert actual["mae"].score == pytest.approx((0.1 + 21 - 0.6) / 7)
    for name in ("pearson", "spearman"):
        samples = significance.resample(KIND.metrics[name], actual[name].statistics)
        assert (actual[name].score, significance.interval(samples)) == (0, (0, 0))


def test_several_sets_of_labels_are_averaged():
    assert score_predictions([1, 3], [0, 2], [2, 4])["mae"].score == 0


@pytest.mark.parametrize("predictions", [["nan", 1], ["high", 1], [1]])
def test_the_scorer_requires_one_number_per_segment(predictions):
    with pytest.raises(InputError):
        score_predictions(predictions, [1, 2])


def test_a_segment_is_scored_as_a_test_set_of_one():
    kind = get_kind("quality-estimation")
    score = kind.scorer([["1", "2"]], "ca", ["mae"], cased=False).score(["1.5", "0"])["mae"]
    assert kind.metrics["mae"].score_segments(score.statistics).tolist() == [0.5, 2]
