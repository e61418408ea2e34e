import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.baselines.language_model.classes import cluster_words
from evaluation.baselines.tokenized.vocabulary import RESERVED_ID_COUNT, Vocabulary


def compute_word_classes(sentences, class_count, unseen_words=()):
    vocabulary = Vocabulary.from_texts(sentences, [unseen_words])
    classes = cluster_words(vocabulary.encode_sentences(sentences), len(vocabulary), class_count)
    return dict(zip(vocabulary.words, classes[RESERVED_ID_COUNT:].tolist(), strict=True))


def test_words_with_different_contexts_get_different_classes():
    categories = [["the", "a"], ["cat", "dog", "bird"], ["sits", "runs", "sings", "sleeps"]]
    generator = np.random.default_rng(0)
    classes = compute_word_classes(
        [[str(generator.choice(category)) for category in categories] for _ in range(200)], 5
    )
    classes_by_category = [{classes[word] for word in category} for category in categories]
    assert sum(map(len, classes_by_category)) == len(set(classes.values()))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.lists(st.sampled_from("abcdef"), max_size=6), max_size=6), st.integers(1, 8))
def test_every_word_gets_a_class_even_an_unseen_one(sentences, class_count):
    classes = compute_word_classes(sentences, class_count, ["unseen"])
    assert set(classes.values()) <= set(range(RESERVED_ID_COUNT, RESERVED_ID_COUNT + class_count))
