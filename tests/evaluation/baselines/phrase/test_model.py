import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation import models
from evaluation.baselines.base import Training
from evaluation.baselines.phrase.batches import iterate_batches
from evaluation.baselines.phrase.dev_set import MAX_DEV_WORDS, select_dev_pairs
from evaluation.baselines.phrase.features import DEFAULT_WEIGHTS
from evaluation.baselines.phrase.search import MAX_SENTENCE_LENGTH
from evaluation.corpus import File
from evaluation.direction import Direction
from evaluation.errors import InputError

sentence = st.lists(st.sampled_from(["a", "b", "C", "1", "<s>"]), max_size=5)
bitext = st.lists(st.tuples(sentence, sentence), max_size=4).map(
    lambda pairs: ([source for source, _ in pairs], [target for _, target in pairs])
)


def make_text_file(sentences):
    lines = (" ".join(words).replace(" .", ".").capitalize() + "\n" for words in sentences)
    return File("text.txt", "".join(lines).encode())


def test_raw_text_is_translated_by_a_model_of_json_and_npy_files(animal_corpus, tmp_path):
    corpus, dev, test = (
        [make_text_file(side[part]) for side in animal_corpus]
        for part in (slice(60), slice(60, 80), slice(80, None))
    )
    progress_values = []
    training = Training(
        Direction("es", "en"),
        [corpus],
        dev,
        {},
        lambda progress, _: progress_values.append(progress),
    )
    models.train_model("translation", "phrase", training, tmp_path)
    assert models.run_model(tmp_path, test[0]).data == test[1].data
    assert progress_values == sorted(progress_values)
    assert {path.suffix for path in tmp_path.rglob("*.*")} == {".json", ".npy"}


def test_empty_lines_stay_empty_and_unknown_words_are_copied(animal_model):
    assert animal_model.translate_sentences([]) == []
    assert animal_model.translate_sentences([[], ["Rex", "ve"], [], ["GATO"]]) == [
        [],
        ["Rex", "sees"],
        [],
        ["cat"],
    ]


def test_a_very_long_line_is_split_at_sentence_ends(animal_corpus, animal_model):
    source, target = (["Rex", *side[100] * 3000] for side in animal_corpus)
    assert animal_model.translate_sentences([source, ["gato"]]) == [target, ["cat"]]


def test_a_line_without_sentence_ends_is_split_at_the_length_limit():
    [(rows, chunks)] = iterate_batches([["a"] * (2 * MAX_SENTENCE_LENGTH + 1)])
    assert (rows, list(map(len, chunks))) == (
        [0, 0, 0],
        [MAX_SENTENCE_LENGTH, MAX_SENTENCE_LENGTH, 1],
    )


def test_verbatim_words_are_neither_changed_nor_inserted(train_phrase_model):
    model = train_phrase_model([([["2"], ["tres"]] * 5, [["two"], ["3"]] * 5)])
    assert model.translate_sentences([["2"], ["tres"]]) == [["two"], ["3"]]
    assert model.translate_sentences([["2"], ["tres"]], is_verbatim=str.isdigit) == [
        ["2"],
        ["tres"],
    ]


def test_the_corpus_most_similar_to_dev_determines_the_translation(train_phrase_model):
    office = [["hoja"], ["celda"]] * 30, [["sheet"], ["cell"]] * 30
    garden = [["hoja"], ["rama"]] * 3, [["leaf"], ["branch"]] * 3
    assert train_phrase_model([office, garden]).translate_sentences([["hoja"]]) == [["sheet"]]
    fitted = train_phrase_model([office, garden], ([["rama"]], [["branch"]]))
    assert fitted.translate_sentences([["hoja"]]) == [["leaf"]]


def test_only_a_usable_dev_set_changes_the_weights(animal_corpus, train_phrase_model, animal_model):
    assert not np.allclose(animal_model.weights, DEFAULT_WEIGHTS)
    for dev in (None, ([[], ["gato"], ["gato"] * 500], [["cat"], [], ["cat"]])):
        assert train_phrase_model([animal_corpus], dev).weights.tolist() == DEFAULT_WEIGHTS.tolist()


def test_a_large_dev_set_is_subsampled_evenly():
    lines = [[str(n)] * 10 for n in range(MAX_DEV_WORDS // 4)]
    assert select_dev_pairs((lines, lines)) == (lines[::3], lines[::3])


def test_training_twice_gives_the_same_weights(animal_corpus, train_phrase_model, animal_model):
    retrained = train_phrase_model(
        [[side[:60] for side in animal_corpus]], [side[60:80] for side in animal_corpus]
    )
    assert retrained.weights.tolist() == animal_model.weights.tolist()


@pytest.mark.parametrize("corpus", [([], []), ([[], ["a"]], [["a"], []]), ([["a"] * 500], [["b"]])])
def test_training_needs_one_usable_pair(train_phrase_model, corpus):
    with pytest.raises(InputError, match="no usable pair"):
        train_phrase_model([corpus])


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(bitext, max_size=2), bitext, st.lists(sentence, max_size=4))
def test_any_tiny_corpora_give_a_model_that_preserves_numbers(
    train_phrase_model, corpora, dev, text
):
    model = train_phrase_model([*corpora, ([["x"]], [["x"]])], dev, is_verbatim=str.isdigit)
    assert np.isfinite(model.weights).all()
    translations = model.translate_sentences(text, is_verbatim=str.isdigit)
    assert [(bool(words), words.count("1")) for words in translations] == [
        (bool(words), words.count("1")) for words in text
    ]
