import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.baselines.language_model.automaton import score_spans
from evaluation.baselines.phrase import features
from evaluation.baselines.phrase.decoder import decode_options
from evaluation.baselines.phrase.extraction import MAX_PHRASE_LENGTH
from evaluation.baselines.phrase.options import expand_spans
from evaluation.baselines.phrase.search import BeamSettings

deterministic = settings(derandomize=True, deadline=None, max_examples=40)
word = st.sampled_from(["el", "gato", "perro", "negro", "rojo", "ve", "al", ".", "Rex"])
beams = st.builds(
    BeamSettings, st.integers(1, 9), st.integers(1, 40), st.integers(0, 16), st.floats(0, 20)
)
seeds = st.integers(0, 999)


def perturb_weights(seed):
    return features.DEFAULT_WEIGHTS + np.random.default_rng(seed).normal(
        0, 0.5, len(features.FEATURE_NAMES)
    )


def enumerate_derivations(options, uncovered, end):
    """Yield the options and total distortion of every derivation that covers `uncovered`."""
    if not uncovered:
        yield [], len(options.span_groups) - end
    for start in uncovered:
        for length in range(1, MAX_PHRASE_LENGTH + 1):
            span = set(range(start, start + length))
            if span <= uncovered:
                for option in np.flatnonzero(
                    options.groups == options.span_groups[start, length - 1]
                ):
                    for remaining_options, distortion in enumerate_derivations(
                        options, uncovered - span, start + length
                    ):
                        yield [option, *remaining_options], abs(start - end) + distortion


@deterministic
@given(st.lists(st.lists(word, min_size=1, max_size=25), max_size=3), beams, seeds)
def test_the_search_score_is_the_weighted_sum_of_features(animal_model, text, beam, seed):
    models, weights = animal_model.estimates.streams.models, perturb_weights(seed)
    derivations = decode_options(animal_model.collect_options(text), models, weights, beam)
    assert derivations.sentences.tolist() == list(range(len(text)))
    assert derivations.compute_features(models) @ weights == pytest.approx(
        derivations.compute_scores(), abs=1e-3
    )


@deterministic
@given(st.integers(1, 40), beams, seeds)
def test_each_word_is_translated_once_within_the_distortion_limit(animal_model, length, beam, seed):
    options = animal_model.collect_options([list(map(str, range(length)))])
    derivations = decode_options(
        options, animal_model.estimates.streams.models, perturb_weights(seed), beam, 5
    )
    for words in derivations.get_words():
        uncovered = set(range(length))
        for position in map(int, words):
            assert position - min(uncovered) < max(beam.distortion_limit, 1)
            uncovered.remove(position)
        assert not uncovered


@deterministic
@given(st.lists(word, min_size=1, max_size=4), seeds)
def test_a_wide_beam_gives_the_best_distinct_translations_in_order(animal_model, words, seed):
    # Hypothesis recombination is exact for these features.
    weights, word_model_column = perturb_weights(seed), features.LANGUAGE_MODEL_COLUMNS.start
    weights[word_model_column + 1 : features.DISTORTION_COLUMN] = 0
    options, models = animal_model.collect_options([words]), animal_model.estimates.streams.models
    best_scores = {}
    for option_indices, distortion in enumerate_derivations(options, set(range(len(words))), 0):
        positions = expand_spans(options.spans[option_indices])
        word_model_scores = score_spans(
            models[0], options.streams[0, positions], np.array([[0, len(positions)]])
        )
        score = options.features[option_indices].sum(axis=0) @ weights[features.PAIR_COLUMNS]
        score += (
            weights[word_model_column] * word_model_scores[0]
            + weights[features.DISTORTION_COLUMN] * distortion
        )
        text = tuple(options.outputs[positions])
        best_scores[text] = max(score, best_scores.get(text, -np.inf))

    derivations = decode_options(options, models, weights, BeamSettings(500, 2000, 4, np.inf), 10)
    assert derivations.compute_scores() == pytest.approx(
        sorted(best_scores.values(), reverse=True)[:10], abs=1e-3
    )
