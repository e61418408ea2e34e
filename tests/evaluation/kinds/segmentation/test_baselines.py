"""The segmenters, from training files to an output that could be uploaded."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation import models
from evaluation.baselines.base import Training
from evaluation.corpus import File
from evaluation.direction import Direction
from evaluation.errors import InputError
from evaluation.kinds import get_baselines
from evaluation.kinds.segmentation.baselines.edits import (
    apply_edits,
    find_edits,
    find_surface_morphs,
)

STEMS = ["walk", "jump", "paint", "climb", "shout", "drift", "plant", "burn", "melt", "frown"]
PAIRS = [pair for pair in product(STEMS, ["ed", "ing", "ers"]) if pair != ("paint", "ing")]
GOLD = "".join(f"{stem}{suffix}\t{stem} @@{suffix}\n" for stem, suffix in PAIRS)
WORDS = "\n".join([*STEMS, *map("".join, PAIRS)])


@pytest.fixture
def segmenter(tmp_path):
    def train_and_segment(system, corpora, words, **recipe):
        files = [[File("train.txt", text.encode()) for text in corpus] for corpus in corpora]
        training = Training(Direction.from_string("en"), files, [], recipe, lambda *_: None)
        models.train_model("segmentation", system, training, tmp_path)
        output = models.run_model(tmp_path, File("words.txt", "\n".join(words).encode()))
        rows = [line.split("\t") for line in output.data.decode().splitlines()]
        assert [word for word, _ in rows] == words
        return [answer.replace(" @@", "+") for _, answer in rows]

    return train_and_segment


@pytest.mark.parametrize("system", get_baselines("segmentation"))
def test_every_word_gets_an_answer_and_the_model_has_only_data_files(segmenter, tmp_path, system):
    words = ["x", "ice creams", "中文", "İstanbul", "a" * 900, "walked" * 150, "x", "?", "12"]
    assert all(segmenter(system, [[GOLD]], words))
    assert {path.suffix for path in tmp_path.rglob("*.*")} <= {".json", ".npy"}


def test_no_split_needs_no_data(segmenter):
    assert segmenter("no-split", [], ["walked"]) == ["walked"]


@pytest.mark.parametrize(
    ("system", "corpora"),
    [
        ("morfessor", [[WORDS]]),
        ("morfessor", [[WORDS.replace("\n", ", ")]]),
        ("morfessor-semi", [[GOLD]]),
        ("morfessor-semi", [[WORDS], ["walking\twalk ing\nmelted\tmelt ed\n"]]),
        ("supervised", [[GOLD]]),
    ],
)
def test_a_new_word_is_split_and_keeps_its_case(segmenter, system, corpora):
    assert segmenter(system, corpora, ["painting", "Painting"]) == ["paint+ing", "Paint+ing"]


def test_unsupervised_morfessor_ignores_the_answers(segmenter):
    wrong_gold = "".join(f"{word}\t{word[0]} {word[1:]}\n" for word in WORDS.split())
    assert segmenter("morfessor", [[wrong_gold]], ["painting"]) == ["paint+ing"]
    assert segmenter("morfessor-semi", [[wrong_gold]], ["painted"]) == ["p+ainted"]


def test_morfessor_plus_keeps_short_words_and_the_article(segmenter):
    stems = ["ktAb", "qlm", "byt", "wld", "mdrsp", "TAlb", "$ms", "qmr", "yd"]
    corpus = "\n".join(f"{stem}\nAl{stem}\n{stem}hm" for stem in stems)
    words = ["AlktAb", "ktAbhm", "ydhm"]
    assert segmenter("morfessor", [[corpus]], words) == ["Al+ktAb", "ktAb+hm", "yd+hm"]
    assert segmenter("morfessor+", [[corpus]], words) == ["AlktAb", "ktAb+hm", "ydhm"]


def test_the_supervised_segmenter_predicts_canonical_morphs(segmenter):
    gold = "".join(f"{stem}ies\t{stem}y @@s\n" for stem in ["cit", "pon", "lad", "bab", "cop"])
    assert segmenter("supervised", [[gold]], ["armies"]) == ["army+s"]


def test_case_is_significant_in_a_transliteration(segmenter):
    gold = "".join(f"{stem}h\t{stem} h\n{stem}H\t{stem}H\n" for stem in STEMS)
    assert segmenter("supervised", [[gold]], ["ftH", "fth"]) == ["ftH", "ft+h"]


@pytest.mark.parametrize("method", ["frequency", "lexicon", "second-lexicon"])
def test_compounds_are_split_without_their_filler(segmenter, method):
    source = "arbeit\nmarkt\n" * 5 + "arbeitsmarkt\n"
    target = "labour\nmarket\n" * 5 + "labour market\n"
    actual = segmenter(
        "compounds", [[source, target]], ["arbeitsmarkt"], compounds={"method": method}
    )
    assert actual == ["arbeit+markt"]


@pytest.mark.parametrize(
    ("system", "text", "recipe", "message"),
    [
        ("supervised", WORDS, {}, "learns from gold answers"),
        ("morfessor-semi", WORDS, {}, "learns from gold answers"),
        ("morfessor", "\n \n", {}, "no words"),
        ("supervised", "walked\t12\njumped\t7\n", {}, "does not hold the words' morphs"),
        ("compounds", WORDS, {"compounds": {"method": "lexicon"}}, "a text and its translation"),
    ],
)
def test_invalid_training_data_is_rejected(segmenter, system, text, recipe, message):
    with pytest.raises(InputError, match=message):
        segmenter(system, [[text]], ["walked"], **recipe)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("abc", min_size=1), st.lists(st.text("abc", min_size=1), min_size=1))
def test_edits_round_trip_to_the_morphs(word, morphs):
    assert apply_edits(word, find_edits(word, morphs)) == morphs
    assert "".join(find_surface_morphs(word, morphs)) == word
