"""MBR selection and confusion networks, on outputs with synthetic errors."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation import Scorer
from evaluation.combination import combiner
from evaluation.combination.combiner import Combiner
from evaluation.combination.pool import OutputPool
from evaluation.errors import InputError
from evaluation.metrics.tokenizers import MTEVAL

WORDS = [first + second for first in "bcdfghklmnprst" for second in ("a", "en", "ix", "oo")]


def make_outputs(seed, error_rates, segment_count=60):
    generator = random.Random(seed)
    sentences = [generator.sample(WORDS, 14) for _ in range(segment_count)]

    def corrupt_sentences(error_rate):
        return [
            " ".join(
                generator.choice(WORDS) if generator.random() < error_rate else word
                for word in words
            )
            + "."
            for words in sentences
        ]

    return {
        f"S{n}": corrupt_sentences(error_rate) for n, error_rate in enumerate(error_rates)
    }, corrupt_sentences(0)


def compute_bleu(segments, reference):
    return Scorer([reference], "en", ["bleu"]).score(segments)["bleu"].score


def combine_segment(*texts, method="network", lang="en"):
    outputs = {f"S{n}": [text, "x"] for n, text in enumerate(texts)}
    return Combiner.untuned(lang, method).combine(outputs)[0]


@pytest.mark.parametrize(
    ("lang", "expected", "errors"),
    [
        (
            "en",
            'Dr. Ruiz said, "We won\'t pay $3.50 (or more) for it in New York today."',
            [("Ruiz", "Ross"), ("pay", "give"), ("today", "now")],
        ),
        ("zh", "我们明天上午去北京大学参加 NLP 会议。", [("明", "今"), ("北", "南"), ("议", "谈")]),
    ],
)
def test_the_network_builds_a_new_output_and_preserves_case_and_spacing(lang, expected, errors):
    assert combine_segment(*(expected.replace(*error) for error in errors), lang=lang) == expected


def test_selection_takes_the_most_central_output():
    texts = ["the cat sat on a rug", "the cat sat on a mat", "a dog sat on a mat", ""]
    assert combine_segment(*texts, method="mbr") == texts[1]


def test_tokenized_outputs_are_detokenized():
    lines = [f"Yes , it is number {n} ." for n in range(30)]
    combined = Combiner.untuned("en").combine({"a": lines, "b": lines})
    assert combined == [f"Yes, it is number {n}." for n in range(30)]


def test_a_very_long_segment_is_selected_whole():
    text = " ".join(WORDS * 10)
    assert combine_segment(text, text, "short") == text


def test_tuning_selects_the_network_if_it_has_the_best_dev_bleu():
    rates = [0.15] * 5
    dev, dev_reference = make_outputs(0, rates)
    test, reference = make_outputs(1, rates)
    tuned = Combiner.tuned(dev, [dev_reference], "en")
    selection = Combiner.tuned(dev, [dev_reference], "en", "mbr")
    best_score = max(compute_bleu(segments, reference) for segments in test.values())
    assert (tuned.method, selection.method) == ("network", "mbr")
    assert (
        best_score
        < compute_bleu(selection.combine(test), reference)
        < compute_bleu(tuned.combine(test), reference)
    )


def test_copies_of_a_bad_system_do_not_outvote_a_good_one():
    (dev, dev_reference), (test, reference) = (make_outputs(seed, [0.03, 0.4]) for seed in (0, 1))
    for outputs in (dev, test):
        outputs |= {"copy": outputs["S1"], "another copy": outputs["S1"]}
    combined = Combiner.tuned(dev, [dev_reference], "en").combine(test)
    assert compute_bleu(combined, reference) >= compute_bleu(test["S0"], reference) - 0.2


def test_the_result_is_independent_of_system_order():
    outputs, reference = make_outputs(0, [0.2] * 3, segment_count=20)
    first, second = (
        Combiner.tuned(ordered_outputs, [reference], "en").combine(ordered_outputs)
        for ordered_outputs in (outputs, dict(reversed(outputs.items())))
    )
    assert first == second


def test_a_large_set_is_combined_in_blocks(monkeypatch):
    outputs, _ = make_outputs(0, [0.2] * 3)
    unblocked = Combiner.untuned("en", "mbr").combine(outputs)
    monkeypatch.setattr(combiner, "_BLOCK_CHARACTER_COUNT", 1000)
    assert Combiner.untuned("en", "mbr").combine(outputs) == unblocked


@pytest.mark.parametrize(
    ("outputs", "reference", "message"),
    [
        ({"a": ["x"]}, ["x"], "2 to 100 outputs, not 1"),
        ({"a": ["x"], "b": ["x", "y"]}, ["x"], "b has 2 segments, but a has 1"),
        ({"a": ["x"], "b": [" "]}, ["x"], "b is empty"),
        ({"a": ["x"], "b": ["x"]}, ["x", "y"], "reference has 2 segments"),
        ({"a": ["x"], "b": ["x"]}, [""], "reference is empty"),
    ],
)
def test_invalid_outputs_are_rejected(outputs, reference, message):
    with pytest.raises(InputError, match=message):
        Combiner.tuned(outputs, [reference], "en")


FRAGMENTS = [
    "a",
    "b",
    "B",
    " ",
    " ",
    ".",
    "1",
    "-",
    "(",
    '"',
    "&amp;",
    "&quot;",
    "<skipped>",
    "中",
    "İ",
]
LINES = st.lists(st.lists(st.sampled_from(FRAGMENTS)).map("".join), min_size=2, max_size=2)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(LINES, min_size=3, max_size=5), st.sampled_from(["en", "zh"]))
def test_a_combination_contains_only_characters_of_its_inputs(files, lang):
    reference, *systems = ([*lines, "a"] for lines in files)
    outputs = {str(n): lines for n, lines in enumerate(systems)}
    combined = Combiner.tuned(outputs, [reference], lang).combine(outputs)
    for text, *system_texts in zip(combined, *systems, strict=True):
        assert set(text) <= set("".join(system_texts) + ' "')


def test_an_occurrence_matches_only_its_segments_references_ignoring_case():
    pool = OutputPool([["A b b c", "d"], ["a", "c"]], MTEVAL)
    matches = pool.match_references([["a b", "c"], ["b e", "b c"]])
    words, bigrams = (matches[n][pool.levels[n].occurrences[1:5]].tolist() for n in (0, 1))
    assert words == [True, True, False, False]
    assert bigrams == [True, False, False, False]
