import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.baselines.alignment import MAX_WORDS, align
from evaluation.errors import InputError

sentence = st.lists(st.sampled_from("abcD"), max_size=6)


def test_a_cipher_in_reverse_order_is_recovered():
    generator = np.random.default_rng(0)
    word_ids = [generator.permutation(30)[:5] for _ in range(150)]
    alignment = align(
        [[f"s{n}" for n in row] for row in word_ids],
        [[f"t{n}" for n in row[::-1]] for row in word_ids],
    )
    assert {tuple(alignment.links(row)) for row in range(150)} == {
        tuple(enumerate(range(4, -1, -1)))
    }
    assert alignment.lexicon()["s7"] == {"t7": 1.0}
    assert alignment.swap_sides().lexicon()["t7"] == {"s7": 1.0}


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(sentence, sentence), max_size=6))
def test_links_are_in_bounds_and_lexicon_rows_sum_to_one(pairs):
    alignment = align([source for source, _ in pairs], [target for _, target in pairs])
    for row, (source, target) in enumerate(pairs):
        links = alignment.links(row)
        assert all(0 <= i < len(source) and 0 <= j < len(target) for i, j in links)
        assert sorted((i, j) for j, i in alignment.swap_sides().links(row)) == links
    assert all(sum(row.values()) == pytest.approx(1) for row in alignment.lexicon().values())


def test_only_a_pair_longer_than_max_words_gets_no_links():
    text = [[f"w{n}" for n in range(length)] for length in (MAX_WORDS + 1, MAX_WORDS)]
    alignment = align(text, text)
    assert alignment.links(0) == []
    assert alignment.links(1) == [(n, n) for n in range(MAX_WORDS)]


def test_sides_of_unequal_length_are_rejected():
    with pytest.raises(InputError, match="2 source lines and 1 target"):
        align([["a"], ["b"]], [["a"]])
