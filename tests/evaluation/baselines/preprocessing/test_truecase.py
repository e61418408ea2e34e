import pytest

from evaluation.baselines.preprocessing.tokens import detokenize_sentence, tokenize_sentences
from evaluation.baselines.preprocessing.truecase import Truecaser, recase_tokens

CORPUS = [
    "La casa de María es la casa del iPad.",
    "Vino María, etc. y dijo que la vio con la OTAN.",
]
MODEL = Truecaser.from_sentences(tokenize_sentences([line.split() for line in CORPUS]))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("La casa.", "la casa."),
        ("María es.", "María es."),
        ("¿La casa? ¡La vio!", "¿la casa? ¡la vio!"),
        ("«La casa»", "«la casa»"),
        ("— La casa", "— la casa"),
        ("-La casa", "-la casa"),
        ("@Casa La vio #Casa", "@Casa la vio #Casa"),
        ("iPad de María", "iPad de María"),
        ("Casa, etc. y la OTAN", "casa, etc. y la OTAN"),
        ("Zaragoza", "Zaragoza"),
    ],
)
def test_initial_word_is_truecased_and_recased(line, expected):
    [tokens] = MODEL.truecase_sentences(tokenize_sentences([line.split()]))
    assert detokenize_sentence(tokens) == expected
    assert detokenize_sentence(recase_tokens(tokens, MODEL.abbreviations)) == line
    assert MODEL.truecase_sentences([line.split()]) == [
        expected.split()
    ]  # untokenized text works too


def test_unseen_cased_form_is_replaced_by_a_known_one():
    assert MODEL.truecase_sentences([["la", "CASA", "de", "maría"]]) == [
        ["la", "casa", "de", "María"]
    ]


def test_urls_keep_their_case():
    assert recase_tokens(["www.example.org", "es"]) == ["www.example.org", "Es"]
