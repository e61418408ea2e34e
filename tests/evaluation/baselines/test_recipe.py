import pytest

from evaluation.baselines.recipe import check_recipe, parse_recipe
from evaluation.errors import InputError


def test_empty_table_enables_a_step():
    recipe = check_recipe(parse_recipe("truecase = false\n[morfessor]\n"))
    assert (recipe.truecase, recipe.morfessor.side, recipe.compounds) == (False, "both", None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("truecase =", "not valid TOML"),
        ("truecasing = true", "Unknown recipe key 'truecasing'. Choose from .*truecase"),
        ("[morfessor]\nsides = 1", "Unknown recipe key 'morfessor.sides'. Choose from side,"),
        ("morfessor = true", r"write \[morfessor\]"),
        ("truecase = 'no'", "'truecase'.*boolean"),
        ("[selection]\nshare = 20", "'selection.share'.*less than or equal to 1"),
        ("[selection]\nshare = nan", "'selection.share'"),
        ("[informal.rules]\nq = ' '", "'informal.rules.q' is empty"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * 200_001, "up to 200,000 characters"),
    ],
    ids=lambda value: value[:25],
)
def test_invalid_recipe_raises_input_error(text, message):
    with pytest.raises(InputError, match=message):
        parse_recipe(text)


def test_only_a_trusted_recipe_names_a_program():
    assert parse_recipe("command = ['cat']", is_trusted=True) == {"command": ["cat"]}
    with pytest.raises(InputError, match="only the site's operator"):
        parse_recipe("command = ['cat']")
