import numpy as np
import pytest


@pytest.fixture(scope="module")
def cognate_model(train_phrase_model):
    """A model of synthetic words, in which -ción becomes -ció and ñ becomes ny."""
    generator = np.random.default_rng(0)
    syllables = [consonant + vowel for consonant in "bdlmñrt" for vowel in "aeiou"]
    sources = ["".join(generator.choice(syllables, 3)) + ("ción", "s")[n % 2] for n in range(400)]
    targets = [word.replace("ción", "ció").replace("ñ", "ny") for word in sources]
    return train_phrase_model([([[word] for word in sources], [[word] for word in targets])])


def test_an_unknown_word_is_transliterated_like_the_known_cognates(cognate_model):
    assert cognate_model.translate_sentences([["bañodulación"], ["leñarimos"]]) == [
        ["banyodulació"],
        ["lenyarimos"],
    ]


@pytest.mark.parametrize("word", ["BAÑACIÓN", "miBañación", "bañación2", "año", "ña" * 20])
def test_acronyms_identifiers_and_extreme_lengths_are_copied(cognate_model, word):
    assert cognate_model.translate_sentences([[word]]) == [[word]]


def test_a_verbatim_word_is_never_transliterated(cognate_model):
    assert cognate_model.translate_sentences([["bañación"]], is_verbatim=str.isalpha) == [
        ["bañación"]
    ]


def test_an_unknown_word_gets_the_translation_of_a_word_with_its_stem(animal_model):
    assert animal_model.unknown_word_model.character_model is None
    options = animal_model.unknown_word_model.generate_options(["caballos", "cabaña"])
    assert {(option.source, option.target) for option in options} == {
        ("caballos", "caballos"),
        ("caballos", "horse"),
        ("cabaña", "cabaña"),
    }
