import random
from math import log1p

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.baselines.preprocessing.selection import select_sentences
from evaluation.baselines.recipe import SelectionSettings


def test_decay_prefers_new_words_to_repeats():
    pool = [["a", "b"], ["a", "b"], ["c", "x"], ["c", "x"]]
    cover_sentences = [["A", "B"], ["c"]]
    assert select_sentences(
        pool, cover_sentences, SelectionSettings(order=1, decay_factor=0.1)
    ) == [0, 2]
    assert select_sentences(
        pool, cover_sentences, SelectionSettings(order=1, decay_factor=1.0)
    ) == [0, 1]


@pytest.mark.parametrize(("is_sample", "expected"), [(False, [0, 1]), (True, [0, 2])])
def test_frequent_pool_words_have_value_when_absent_from_a_sample(is_sample, expected):
    pool = [["target"], ["rare"], ["common"], ["common"]]
    assert (
        select_sentences(pool, [["target"]], SelectionSettings(), is_sample=is_sample) == expected
    )


def test_selection_covers_more_than_a_random_sample_of_its_size():
    generator = random.Random(0)
    text = [[str(int(generator.paretovariate(0.4))) for _ in range(8)] for _ in range(1100)]
    pool, cover_sentences = text[:1000], text[1000:]

    def count_covered_words(indices):
        return len(
            {word for index in indices for word in pool[index]}
            & {word for line in cover_sentences for word in line}
        )

    indices = select_sentences(pool, cover_sentences, SelectionSettings(share=0.1))
    assert len(indices) == 100
    assert count_covered_words(indices) > max(
        count_covered_words(generator.sample(range(1000), 100)) for _ in range(20)
    )


SENTENCES = st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=5), max_size=8)


@settings(derandomize=True, deadline=None)
@given(SENTENCES, SENTENCES.filter(bool))
def test_each_selected_sentence_has_the_highest_remaining_score(pool, cover_sentences):
    values = {
        word: log1p(len(pool) / max(sum(word in line for line in pool), 1))
        for line in cover_sentences
        for word in line
    }
    remaining = dict(enumerate(pool))
    for index in select_sentences(pool, cover_sentences, SelectionSettings(share=1.0, order=1)):
        scores = {
            candidate: sum(values.get(word, 0) for word in set(tokens)) / len(tokens)
            for candidate, tokens in remaining.items()
        }
        assert scores[index] == pytest.approx(max(scores.values()))
        for word in values.keys() & remaining.pop(index):
            values[word] /= 2
    assert not remaining
