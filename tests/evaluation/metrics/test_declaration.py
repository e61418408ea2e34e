"""One `TranslationMetric` is all that a new translation metric needs."""

import sys

import numpy as np
import pytest

from evaluation import Scorer
from evaluation.arrays import divide_or_zero
from evaluation.corpus import Source
from evaluation.diagnostics import groups, report
from evaluation.diagnostics.pair import SystemPair
from evaluation.errors import InputError
from evaluation.kinds import get_kind
from evaluation.metrics.base import SumAggregate
from evaluation.metrics.declaration import (
    BLEU_TOKENIZER,
    LazyFunction,
    TranslationMetric,
    build_metric_table,
)
from evaluation.metrics.translation import METRICS

# BLEU's statistics hold the output length in column 0 and the unigram matches in column 2.
UNMATCHED_WORDS = TranslationMetric(
    "unmatched",
    "Unmatched words",
    aggregate=SumAggregate(lambda sums: 100 * divide_or_zero(sums[:, 0] - sums[:, 2], sums[:, 0])),
    higher_is_better=False,
    decimals=1,
    tokenizers=(BLEU_TOKENIZER,),
    statistics_function=LazyFunction("evaluation.metrics.bleu.compute_bleu_statistics"),
    signature_template="{tokenizer}|version:1",
)
REFERENCE = ["The cat sat down", "a b c d"]
OUTPUT = ["the cat sat down", "a b x y"]


@pytest.fixture
def declare_metric(monkeypatch):
    def add_to_table(metric):
        for name, variant in build_metric_table(metric).items():
            monkeypatch.setitem(METRICS, name, variant)

    return add_to_table


def test_a_declared_metric_has_scores_signatures_and_a_cased_variant(declare_metric):
    declare_metric(UNMATCHED_WORDS)
    scorer = Scorer([REFERENCE], "en", ["unmatched", "unmatched-cased"])
    scores = scorer.score(OUTPUT)
    assert {name: (score.score, score.signature) for name, score in scores.items()} == {
        "unmatched": (25, "nrefs:1|case:lc|tok:13a|version:1"),
        "unmatched-cased": (37.5, "nrefs:1|case:mixed|tok:13a|version:1"),
    }
    assert scorer.score_segments(OUTPUT)["unmatched-cased"].tolist() == [25, 50]
    variant = get_kind("translation").metrics["unmatched-cased"]
    assert variant.label == "Unmatched words (cased)"
    assert (variant.higher_is_better, variant.decimals) == (False, 1)


def test_a_declared_metric_requires_the_extra_of_its_tokenizer(declare_metric, monkeypatch):
    declare_metric(UNMATCHED_WORDS)
    monkeypatch.setitem(sys.modules, "ipadic", None)
    with pytest.raises(InputError, match="NIST and Unmatched words need the MeCab tokenizer"):
        Scorer([["猫"]], "ja", ["unmatched-cased"])


def test_a_declared_metric_works_in_the_comparison_report(declare_metric):
    declare_metric(UNMATCHED_WORDS)
    scorer, outputs = Scorer([REFERENCE], "en", ["unmatched"]), (OUTPUT, REFERENCE)
    statistics = tuple(scorer.score(output)["unmatched"].statistics for output in outputs)
    source = Source("es-en", ["", ""], ["", ""], ["1", "2"], ["", ""], [True, True])
    pair = SystemPair(
        source, [REFERENCE], "en", False, ("a", "b"), outputs, METRICS["unmatched"], statistics
    )
    assert groups.compare_overall(pair) == [groups.ComparisonRow("All segments", 2, 25, 0, 25)]
    assert report.select_segments(pair, order="gain") == [1, 0]


def test_the_reference_preprocessor_receives_all_blocks(declare_metric, monkeypatch):
    monkeypatch.setattr("evaluation.scorer._BLOCK_CHARACTERS", 1)
    declare_metric(
        TranslationMetric(
            "length-ratio",
            "Length ratio",
            aggregate=SumAggregate(lambda sums: sums[:, 0]),
            tokenizers=(BLEU_TOKENIZER,),
            reference_preprocessor=lambda references: references.lengths.sum(),
            statistics_function=lambda total, outputs, _: np.c_[outputs.lengths / total],
            signature_template="{tokenizer}",
        )
    )
    score = Scorer([REFERENCE], "en", ["length-ratio"]).score(["a", "a b c"])["length-ratio"]
    assert score.statistics.tolist() == [[1 / 8], [3 / 8]]
