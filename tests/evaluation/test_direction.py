import pytest

from evaluation.direction import Direction
from evaluation.errors import InputError


@pytest.mark.parametrize(
    ("text", "source", "target"),
    [
        ("es-ca", "es", "ca"),
        ("en-zh_CN", "en", "zh_CN"),
        ("pt-BR-sr-Latn", "pt-BR", "sr-Latn"),
        ("en-es-419", "en", "es-419"),
        ("ces", "ces", "ces"),
    ],
)
def test_direction_is_parsed_into_source_and_target_tags(text, source, target):
    assert Direction.from_string(text) == Direction(source, target)


@pytest.mark.parametrize("text", ["", "es-", "ES-CA", "es-ca-eu", "spanish-catalan", "es-ca\n"])
def test_invalid_direction_is_rejected(text):
    with pytest.raises(InputError, match="is not a direction"):
        Direction.from_string(text)
