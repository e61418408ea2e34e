from evaluation.baselines.overlap import find_overlapping_lines


def test_case_spacing_and_punctuation_are_ignored():
    test_lines = [
        "¿Dónde está mi casa?",
        "Otra frase muy distinta",
        "¿Dónde está mi casa?",
        "今天天气很好。",
    ]
    training_lines = ["¿ dónde está mi CASA ?", "今天 天气 很 好", "dónde está mi casa"]
    assert find_overlapping_lines(training_lines, test_lines) == [0, 2, 3]


def test_short_lines_are_ignored():
    assert find_overlapping_lines(["Muchas gracias.", ""], ["Muchas gracias.", ""]) == []
