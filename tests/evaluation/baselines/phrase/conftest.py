import numpy as np
import pytest

from evaluation.baselines.phrase import model

NOUNS = {"gato": "cat", "perro": "dog", "caballo": "horse", "pájaro": "bird", "ratón": "mouse"}
COLOURS = {"negro": "black", "blanco": "white", "rojo": "red", "verde": "green"}
VERBS = {"ve": "sees", "sigue": "follows", "oye": "hears"}


@pytest.fixture(scope="session")
def animal_corpus():
    """120 distinct sentence pairs, in which adjective and noun are reordered."""
    generator = np.random.default_rng(0)
    pairs = {}
    while len(pairs) < 120:
        subject, subject_colour, verb, object_noun, object_colour = (
            str(generator.choice(list(lexicon)))
            for lexicon in (NOUNS, COLOURS, VERBS, NOUNS, COLOURS)
        )
        pairs[f"el {subject} {subject_colour} {verb} al {object_noun} {object_colour} ."] = (
            f"the {COLOURS[subject_colour]} {NOUNS[subject]} {VERBS[verb]} "
            f"the {COLOURS[object_colour]} {NOUNS[object_noun]} ."
        )
    return [line.split() for line in pairs], [line.split() for line in pairs.values()]


@pytest.fixture(scope="session")
def train_phrase_model(tmp_path_factory):
    def train_and_load_model(corpora, dev=None, **settings):
        directory = tmp_path_factory.mktemp("phrase")
        model.train_model(corpora, dev, directory, lambda progress, stage: None, **settings)
        return model.load_model(directory)

    return train_and_load_model


@pytest.fixture(scope="session")
def animal_model(animal_corpus, train_phrase_model):
    return train_phrase_model(
        [[side[:60] for side in animal_corpus]], [side[60:80] for side in animal_corpus]
    )
