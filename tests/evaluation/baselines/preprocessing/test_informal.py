import pytest

from evaluation.baselines.preprocessing.informal import expand_informal_lines, load_informal_rules
from evaluation.baselines.recipe import InformalSettings


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("dice q sí, ¿xq?", "dice que sí, ¿porque?"),
        ("Q tal, TB", "Que tal, TAMBIÉN"),
        ("(finde)", "(fin de semana)"),
        ("#q @q https://example.org/q?q=1 q=1 Iraq", "#q @q https://example.org/q?q=1 q=1 Iraq"),
    ],
)
def test_only_whole_words_are_expanded(line, expected):
    assert expand_informal_lines([line], load_informal_rules(InformalSettings(), "es-MX")) == [
        expected
    ]


def test_recipe_rules_override_or_replace_built_in_rules():
    assert load_informal_rules(InformalSettings(rules={"Q": "qué"}), "es")["q"] == "qué"
    assert load_informal_rules(InformalSettings(built_in=False, rules={"k": "que"}), "es") == {
        "k": "que"
    }
