import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.baselines.language_model import BEGIN_STATE, END, UNKNOWN, LanguageModel, advance
from evaluation.baselines.language_model.kneser_ney import compute_discounts
from evaluation.errors import InputError

sentence = st.lists(st.sampled_from(["a", "b", "c", "<s>"]), max_size=7)
corpus = st.lists(sentence, max_size=8)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(corpus, min_size=1, max_size=3), sentence, st.integers(1, 5))
def test_every_state_is_a_distribution(corpora, history, order):
    model = LanguageModel.train(corpora, [history], order=order)
    words = [UNKNOWN, END, *model.vocabulary.ids.values()]
    state = BEGIN_STATE
    for word in [*model.vocabulary.get_ids(history), END]:
        total = sum(np.exp(advance(model.nodes, state, next_word)[0]) for next_word in words)
        assert total == pytest.approx(1, abs=1e-5)
        state = advance(model.nodes, state, word)[1]


def compute_reference_probability(text, order, history, word):
    padded = [("^", *words, "$") for words in text]
    ngram_counts = Counter(
        padded_words[i : i + n]
        for padded_words in padded
        for n in range(1, 6)
        for i in range(len(padded_words) - n + 1)
    )
    # UNKNOWN replaces ^ in the uniform distribution.
    probability = 1 / (len({token for padded_words in padded for token in padded_words}))
    for n in range(1, min(order, len(history) + 1) + 1):
        counts = {
            ngram: count
            if n == order or ngram[0] == "^"
            else sum(longer[1:] == ngram for longer in ngram_counts)
            for ngram, count in ngram_counts.items()
            if len(ngram) == n and ngram != ("^",)
        }
        discounts = dict(
            zip(counts, compute_discounts(np.array(list(counts.values()))), strict=True)
        )
        context = history[len(history) - n + 1 :]
        if continuations := [ngram for ngram in counts if ngram[:-1] == context]:
            discounted_count = counts.get((*context, word), 0) - discounts.get((*context, word), 0)
            probability = (
                discounted_count + sum(map(discounts.get, continuations)) * probability
            ) / sum(map(counts.get, continuations))
    return probability


def test_scores_follow_the_recursive_definition():
    generator = np.random.default_rng(0)
    text = [[str(token) for token in generator.zipf(1.7, 6) % 12] for _ in range(40)]
    model = LanguageModel.train([text[:30]], order=4)
    for words in [text[0], *text[-2:], ["1", "new", "1"]]:
        padded_sentence = ("^", *words, "$")
        expected = [
            compute_reference_probability(text[:30], 4, padded_sentence[:i], padded_sentence[i])
            for i in range(1, len(padded_sentence))
        ]
        assert np.exp(model.score_words([words])[0]) == pytest.approx(expected, rel=1e-5)


def test_discounts_come_from_counts_of_counts():
    counts = np.repeat([1, 2, 3, 4], [12, 4, 2, 1])
    assert compute_discounts(counts)[[0, 12, 16, 18]] == pytest.approx([0.6, 1.1, 1.8, 1.8])


def test_interpolation_favours_the_corpus_most_similar_to_dev():
    corpora = [[["open", "the", "file"]] * 50, [["the", "cat", "sat"], ["the", "dog", "sat"]]]
    dev = [["the", "cat", "sat"], ["the", "dog"]]
    fitted, by_size = LanguageModel.train(corpora, dev), LanguageModel.train(corpora)
    assert fitted.weights[1] > 0.9 > by_size.weights[1]
    assert fitted.perplexity(dev) < by_size.perplexity(dev)


def test_a_saved_model_scores_the_same(tmp_path):
    model = LanguageModel.train([[["a", "b"], ["b", "ñ"]]])
    model.save(tmp_path)
    text = [["a", "ñ", "x"], []]
    assert LanguageModel.load(tmp_path).score(text).tolist() == model.score(text).tolist()


def test_other_formats_and_corrupt_files_are_rejected(tmp_path):
    LanguageModel.train([[["a"]]]).save(tmp_path)
    header = tmp_path / "language_model.json"
    header.write_text(json.dumps(json.loads(header.read_text()) | {"format": 0}))
    with pytest.raises(InputError, match="format 0"):
        LanguageModel.load(tmp_path)
    (tmp_path / "language_model.nodes.npy").write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        LanguageModel.load(tmp_path)
