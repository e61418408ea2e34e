from evaluation.text.entities import find_entities


def test_entities_are_matched_in_full_without_trailing_punctuation():
    text = "@ana_88: (https://example.org/a?b=1), ana@example.org, #Año2 👍🏽 a las 10:30."
    assert find_entities(text) == [
        ("mention", "@ana_88"),
        ("url", "https://example.org/a?b=1"),
        ("email", "ana@example.org"),
        ("hashtag", "#Año2"),
        ("emoji", "👍🏽"),
        ("number", "10:30"),
    ]


def test_isolated_symbols_are_not_entities():
    assert find_entities("C# y Marca® @ casa") == []
