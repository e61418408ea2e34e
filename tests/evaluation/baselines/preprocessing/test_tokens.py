import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.baselines.preprocessing.tokens import (
    detokenize_sentence,
    is_entity,
    tokenize_sentences,
)


def tokenize_line(line, **options):
    return tokenize_sentences([line.split()], **options)[0]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("¿Qué tal?", "¿￭ Qué tal ￭?"),
        ("(«sí»),", "(￭ «￭ sí ￭» ￭) ￭,"),
        ("l'home d'Europa", "l'￭ home d'￭ Europa"),
        ("don't", "don ￭'t"),
        ("col·lecció", "col·lecció"),
        ("uno.py", "uno ￭.￭ py"),
        ("fer-ho", "fer ￭-￭ ho"),
        ("$(ARG1).", "$(ARG1) ￭."),
        ("你好。", "你 好 。"),
    ],
)
def test_punctuation_is_split_reversibly(line, expected):
    assert tokenize_line(line) == expected.split()
    assert detokenize_sentence(expected.split()) == line


def test_hyphen_splitting_can_be_disabled():
    assert tokenize_line("fer-ho -ya", split_hyphens=False) == ["fer-ho", "-￭", "ya"]


@pytest.mark.parametrize(
    "entity", ["https://t.co/a_B?x=1&y=2", "#Año2015", "@ana_1", "ana@example.org", "3.500,25"]
)
def test_entities_are_not_split(entity):
    assert tokenize_line(f"({entity}).") == ["(￭", entity, "￭)", "￭."]
    assert is_entity(entity)


def test_words_are_not_entities():
    assert not is_entity("casa")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("alLé1'’.,-¿«»\"(@#:/·$%😀\u0301ب \t", max_size=30), st.booleans())
def test_detokenization_inverts_tokenization(line, split_hyphens):
    assert detokenize_sentence(tokenize_line(line, split_hyphens=split_hyphens)) == " ".join(
        line.split()
    )
