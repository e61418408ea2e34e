import pytest

from evaluation.baselines.preprocessing.punctuation import (
    learn_typography,
    normalize_punctuation,
    restore_typography,
)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("«Sí» “no” „ja“", '"Sí" "no" "ja"'),
        ("l’home… – sí", "l'home... — sí"),
        ("cafe\u0301 pa\u00adlabra \u200b", "café palabra"),
        ("https://example.org/a–b…", "https://example.org/a–b..."),
    ],
)
def test_mark_variants_are_normalized(line, expected):
    assert normalize_punctuation([line.split()]) == [expected.split()]


def test_most_frequent_marks_of_corpus_are_restored():
    typography = learn_typography(["Diu «sí» i «no» a l’home…", 'Un "cas" – rar'])
    assert (
        restore_typography('"Hola", diu l\'amic — bé...', typography) == "«Hola», diu l’amic – bé…"
    )


def test_urls_and_unknown_roles_are_unchanged():
    line = 'https://example.org/l\'a "sí"'
    assert restore_typography(line, {"apostrophe": "’"}) == line
