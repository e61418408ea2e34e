import random

from evaluation.diagnostics.similarity import find_near_duplicates, find_reference_copies


def replace_random_words(segments, probability, seed):
    rng = random.Random(seed)
    return [
        " ".join(
            f"w{rng.randrange(999)}" if rng.random() < probability else word
            for word in text.split()
        )
        for text in segments
    ]


REFERENCE = replace_random_words(["w " * 15] * 700, 1, seed=0)
INDEPENDENT_OUTPUTS = {seed: replace_random_words(REFERENCE, 0.2, seed) for seed in (1, 2, 3)}


def test_independent_outputs_are_not_flagged():
    assert find_near_duplicates(INDEPENDENT_OUTPUTS) == []
    assert find_reference_copies(INDEPENDENT_OUTPUTS, [REFERENCE]) == []


def test_duplicates_are_flagged_despite_small_edits_case_and_punctuation():
    edited = replace_random_words(INDEPENDENT_OUTPUTS[1], 0.02, seed=9)
    reformatted = [f"«{text.upper()}»." for text in INDEPENDENT_OUTPUTS[2]]
    exact_pair, edited_pair = find_near_duplicates(
        {**INDEPENDENT_OUTPUTS, "edited": edited, "reformatted": reformatted}
    )
    assert exact_pair == (2, "reformatted", 1)
    assert edited_pair[:2] == (1, "edited")
    assert 0.94 < edited_pair[2] < 0.98


def test_an_edited_or_partial_copy_of_a_reference_is_flagged():
    reference_copies = {
        "edited": replace_random_words(REFERENCE, 0.03, 9),
        "partial": REFERENCE[:150] + INDEPENDENT_OUTPUTS[1][150:],
    }
    flagged_outputs = find_reference_copies(
        {**INDEPENDENT_OUTPUTS, **reference_copies}, [[""] * len(REFERENCE), REFERENCE]
    )
    assert [key for key, _ in flagged_outputs] == ["edited", "partial"]


def test_empty_inputs_are_not_flagged():
    assert find_near_duplicates({}) == find_reference_copies({}, [REFERENCE]) == []
    assert find_near_duplicates({1: ["", ""], 2: ["", ""]}) == []
