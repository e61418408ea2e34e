import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.baselines.preprocessing.compounds import CompoundSplittingModel
from evaluation.baselines.preprocessing.guided_compounds import learn_splitter
from evaluation.baselines.recipe import CompoundSettings
from evaluation.errors import InputError

COUNTS = {"Aktion": 96, "Plan": 71, "Aktionsplan": 8, "Tag": 90, "Land": 40, "Bank": 30}
COUNTS |= {"Haus": 9, "Halt": 4, "Haushalt": 20, "Gesetz": 20, "gegen": 300, "Teil": 50}
SPLITTER = CompoundSplittingModel.from_sentences(
    [["die", word] for word, count in COUNTS.items() for _ in range(count)]
)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("Aktionsplan", "aktion plan"),
        ("Landesbank", "land bank"),
        ("Aktionstag", "aktion tag"),
        ("Haushalt", "Haushalt"),
        ("Haushaltsgesetz", "haushalt gesetz"),
        ("Gegenteil", "Gegenteil"),
        ("Plan" * 21, "Plan" * 21),
        ("", ""),
    ],
)
def test_split_with_highest_geometric_mean_is_selected(word, expected):
    assert " ".join(SPLITTER.split_compound(word)) == expected


def test_parts_get_their_usual_case_and_keep_joiners():
    tokens = ["￭Landesbank", "#Landesbank"]
    assert SPLITTER.split_sentences([tokens]) == [["￭Land", "Bank", "#Landesbank"]]


def test_only_the_listed_fillers_are_dropped():
    text = [["land", "bank"]] * 5
    assert CompoundSplittingModel.from_sentences(text).split_compound("landesbank") == [
        "land",
        "bank",
    ]
    assert CompoundSplittingModel.from_sentences(
        text, CompoundSettings(fillers=["s"])
    ).split_compound("landesbank") == ["landesbank"]


def test_a_name_that_ends_many_words_is_a_suffix():
    text = [["die", "Chen", "Chen", "Haus", "Haus", "Haus"]]
    suffixed_words = [["die", f"W{letter}rtchen"] for letter in "abcdefghijklmnop"]
    assert CompoundSplittingModel.from_sentences(text).split_compound("Hauschen") == [
        "haus",
        "chen",
    ]
    assert CompoundSplittingModel.from_sentences(text + suffixed_words).split_compound(
        "Hauschen"
    ) == ["Hauschen"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["aktion", "plan", "tag", "s", "es", "x"]), max_size=25))
def test_parts_come_from_the_word_in_order(substrings):
    remainder = "".join(substrings)
    for part in SPLITTER.split_compound(remainder):
        assert part in remainder[: len(part) + 2]
        remainder = remainder.partition(part)[2] if part else remainder
    assert not remainder


def train_split_function(pairs, lexicon=None, method="lexicon"):
    sources, targets = ([line.split() for line in side] for side in zip(*pairs, strict=True))
    return learn_splitter(sources, targets, CompoundSettings(method=method), lexicon).split_compound


PARTS = [("grund", "reason"), ("recht", "right"), ("stück", "piece"), ("preis", "price")] * 9
LEXICON = {source: {target: 1.0} for source, target in PARTS}


def test_lexicon_method_requires_evidence_in_the_translation():
    pairs = PARTS + [("grundstück", "plot")] * 2 + [("stückpreis", "piece price")] * 30
    split_by_frequency = train_split_function(pairs, method="frequency")
    assert (split_by_frequency("grundstück"), split_by_frequency("stückpreis")) == (
        ["grund", "stück"],
        ["stückpreis"],
    )
    for split_word in (train_split_function(pairs, LEXICON), train_split_function(pairs)):
        assert (split_word("grundstück"), split_word("stückpreis")) == (
            ["grundstück"],
            ["stück", "preis"],
        )
        assert split_word("rechtspreis") == ["recht", "preis"]  # not in the corpus


@pytest.mark.parametrize(("probability", "part_count"), [(0.01, 2), (0.009, 1)])
def test_translations_below_threshold_are_ignored(probability, part_count):
    split_word = train_split_function(
        PARTS + [("grundrecht", "basic right")] * 2, LEXICON | {"grund": {"basic": probability}}
    )
    assert len(split_word("grundrecht")) == part_count


@pytest.mark.parametrize(("target", "part_count"), [("right", 1), ("right right", 2)])
def test_target_token_supports_at_most_one_part(target, part_count):
    split_word = train_split_function(
        PARTS + [("grundrecht", target)] * 2, LEXICON | {"grund": {"right": 0.5}}
    )
    assert len(split_word("grundrecht")) == part_count


def test_split_with_most_parts_is_selected():
    pairs = PARTS + [("stückpreis", "price")] * 99 + [("stückpreisrecht", "piece price right")]
    split_word = train_split_function(pairs, LEXICON | {"stückpreis": {"price": 1.0}})
    assert split_word("stückpreisrecht") == ["stück", "preis", "recht"]


def test_second_lexicon_learns_translations_of_parts_inside_compounds():
    pairs = PARTS + [("grundrecht", "basic right"), ("grundpreis", "basic price")] * 3
    assert train_split_function(pairs)("grundrecht") == ["grundrecht"]
    assert train_split_function(pairs, method="second-lexicon")("grundrecht") == ["grund", "recht"]


def test_a_lexicon_needs_parallel_text():
    with pytest.raises(InputError, match="2 lines and its target 1"):
        learn_splitter([["a"], ["b"]], [["a"]], CompoundSettings(method="lexicon"))
