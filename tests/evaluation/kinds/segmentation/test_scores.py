"""Segmentation metrics, against explicitly calculated values."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation import significance
from evaluation.errors import InputError
from evaluation.kinds import get_kind

KIND = get_kind("segmentation")


def score_output(gold, output, *, cased=False):
    return KIND.scorer([gold], "en", KIND.default_metrics, cased=cased).score(output)


def compute_scores(gold, output, **options):
    return {name: result.score for name, result in score_output(gold, output, **options).items()}


def test_morph_counts_are_summed_over_words_before_division():
    gold = ["unkindly\tun @@kind @@ly", "cats\tcat @@s", "dog\tdog"]
    output = ["unkindly\tun @@kindly", "cats\tcat s", "dog\td @@o @@g"]
    assert compute_scores(gold, output) == pytest.approx(
        {
            "precision": 100 * 3 / 7,
            "recall": 100 * 3 / 6,
            "f1": 100 * 6 / 13,
            "distance": (1 + 0 + 2) / 3,
            "accuracy": 100 / 3,
            "boundary-f1": 100 * 2 * 2 / (4 + 3),
            "morphs": 7,
        }
    )


def test_morphs_match_in_order():
    assert compute_scores(["abc\ta b c"], ["abc\tc b a"])["recall"] == pytest.approx(100 / 3)


def test_any_gold_answer_is_correct():
    gold = ["unlockable\tun lock able\tunlock able"]
    for answer in ("un lock able", "unlock able"):
        actual = compute_scores(gold, [f"unlockable\t{answer}"])
        assert (actual["f1"], actual["accuracy"], actual["distance"]) == (100, 100, 0)


def test_boundaries_count_only_where_gold_concatenates_to_the_word():
    actual = compute_scores(["cats\tcat s", "flies\tfly s"], ["cats\tcat s", "flies\tf l i e s"])
    assert actual["boundary-f1"] == 100


def test_morphs_that_change_the_word_have_no_correct_boundary():
    assert compute_scores(["cats\tcat s"], ["cats\tdog s"])["boundary-f1"] == 0


def test_case_counts_only_if_cased():
    gold, output = ["Alktb\tAl ktb"], ["Alktb\tal ktb"]
    assert (compute_scores(gold, output)["f1"], compute_scores(gold, output, cased=True)["f1"]) == (
        100,
        50,
    )


def test_a_better_output_is_significantly_better():
    gold = [f"w{index}s\tw{index} s" for index in range(40)]
    unsplit = [f"w{index}s\tw{index}s" for index in range(40)]
    first, second = (score_output(gold, output)["f1"].statistics for output in (gold, unsplit))
    assert significance.randomization_p(KIND.metrics["f1"], first, second, trials=200) < 0.01


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(st.lists(st.text("abc", min_size=1, max_size=2), min_size=1), st.integers(0, 3)),
        min_size=1,
    )
)
def test_weighted_scores_equal_those_of_repeated_words(rows):
    output = ["".join(morphs) + "\t" + " ".join(morphs) for morphs, _ in rows]
    gold = ["".join(morphs) + "\t" + " ".join("".join(morphs)) for morphs, _ in rows]
    weights = np.array([1 + rows[0][1], *(weight for _, weight in rows[1:])])
    expected = compute_scores(*(np.repeat(side, weights).tolist() for side in (gold, output)))
    for name, result in score_output(gold, output).items():
        [actual] = KIND.metrics[name].aggregate(result.statistics, weights[None].astype(float))
        assert actual == pytest.approx(expected[name])


def test_an_unknown_metric_is_rejected():
    with pytest.raises(InputError, match="Unknown metric 'bleu'"):
        KIND.require("en", ["bleu"])
