from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.baselines.alignment import Alignment
from evaluation.baselines.phrase.extraction import MAX_PHRASE_LENGTH, extract_phrase_pairs
from evaluation.baselines.phrase.features import ORIENTATIONS, TABLE_FEATURES
from evaluation.baselines.phrase.table import build_table
from evaluation.baselines.tokenized.vocabulary import Vocabulary

SPAN_FIELDS = ["source", "source_length", "target", "target_length"]


def make_alignment(sources, targets, links):
    vocabulary = Vocabulary.from_texts(sources, targets)
    indices = np.array(sorted(links), np.int64).reshape(-1, 2).T
    return Alignment(
        vocabulary,
        vocabulary.encode_sentences(sources),
        vocabulary.encode_sentences(targets),
        *indices,
    )


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sets(st.tuples(st.integers(0, 8), st.integers(0, 8)), max_size=9))
def test_extraction_finds_exactly_the_consistent_pairs(links):
    spans = [
        range(start, end)
        for start, end in combinations(range(10), 2)
        if end - start <= MAX_PHRASE_LENGTH
    ]
    expected = [
        (source.start, len(source), target.start, len(target))
        for source, target in product(spans, spans)
        if any(i in source for i, _ in links)
        and all((i in source) == (j in target) for i, j in links)
    ]
    occurrences = extract_phrase_pairs(make_alignment(["abcdefghi"], ["ABCDEFGHI"], links))
    assert sorted(occurrences[SPAN_FIELDS].tolist()) == expected


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ([0, 1, 2], "monotone monotone monotone"),
        ([0, 2, 1], "monotone skip swap"),
        ([2, 0, 1], "skip return monotone"),
    ],
)
def test_each_word_has_its_orientation_to_the_previous_word(order, expected):
    occurrences = extract_phrase_pairs(
        make_alignment(["abc"], ["ABC"], [(i, j) for j, i in enumerate(order)])
    )
    words = np.sort(occurrences[occurrences["target_length"] == 1], order="target")
    assert [ORIENTATIONS[orientation] for orientation in words["from_previous"]] == expected.split()
    assert words["to_next"][:-1].tolist() == words["from_previous"][1:].tolist()


def test_the_table_holds_smoothed_and_lexical_probabilities():
    alignment = make_alignment(list("aaaab"), list("XXXYY"), [(n, n) for n in range(5)])
    table = build_table(alignment, np.ones(5))
    word = alignment.vocabulary.ids["a"]
    rows = slice(*table.first_pair[word : word + 2])
    probabilities = dict(
        zip(TABLE_FEATURES, np.exp(table.features[rows].T, dtype=float), strict=True)
    )
    assert probabilities["lexical target given source"] == pytest.approx([3 / 4, 1 / 4], abs=1e-3)
    assert probabilities["lexical source given target"] == pytest.approx([1, 1 / 2], abs=1e-3)
    # The discounts 1.5 and 0.5 are redistributed by each target's number of distinct sources.
    smoothed = [(1.5 + 2 * 1 / 3) / 4, (0.5 + 2 * 2 / 3) / 4]
    assert probabilities["target given source"] == pytest.approx(smoothed, abs=1e-3)
    assert np.exp(table.reordering).reshape(-1, 4).sum(axis=1) == pytest.approx(1, abs=1e-2)
