import random
from itertools import product

import pytest

from evaluation.baselines.preprocessing.morphs import (
    MorfessorModel,
    merge_morphs,
    segment_sentences,
    train_morfessor,
)
from evaluation.baselines.preprocessing.tokens import detokenize_sentence
from evaluation.baselines.recipe import MorfessorSettings

STEMS = ["etxe", "mendi", "liburu", "kale", "herri", "itsaso", "lagun", "zuhaitz"]
WORDS = list(map("".join, product(STEMS, ["", "aren", "tik", "rako", "ekin", "etan"])))


def train_on_words(words):
    return train_morfessor([words], MorfessorSettings(), lambda fraction, stage: None)


def test_words_are_split_in_any_case_and_rejoined():
    tokens = ["Etxearen", "mendirako￭", "/￭", "#etxetik", "12"]
    [morphs] = segment_sentences([tokens], train_on_words(WORDS), MorfessorSettings())
    assert morphs == ["Etxe", "￭aren", "mendi", "￭rako￭", "/￭", "#etxetik", "12"]
    assert detokenize_sentence(morphs) == detokenize_sentence(tokens)


def test_training_is_deterministic_and_preserves_global_random_state():
    initial_state = random.getstate()
    assert train_on_words(WORDS) == train_on_words(WORDS)
    assert random.getstate() == initial_state


def test_words_with_vowel_marks_are_split_too():
    model = MorfessorModel({"ال": 50, "كِتاب": 50, "قلم": 50})
    assert segment_sentences([["الكِتاب"]], model, MorfessorSettings()) == [["ال", "￭كِتاب"]]
    assert segment_sentences([["الكِتاب"]], model, MorfessorSettings(plus=True)) == [["الكِتاب"]]


@pytest.mark.parametrize(
    ("morphs", "expected"),
    [("et xe", "etxe"), ("Al ktAb At", "AlktAb At"), ("w Al ktAb", "w AlktAb"), ("ktAb Al", None)],
)
def test_morfessor_plus_merges_short_words_and_prefixes(morphs, expected):
    assert (
        merge_morphs(morphs.split(), keep_length=4, prefixes=["Al"]) == (expected or morphs).split()
    )


def test_a_text_without_words_gives_a_model_that_splits_nothing():
    assert train_on_words(["12", "!"]).segment_word("etxearen") == ["etxearen"]
