import numpy as np

from evaluation.baselines.tuning import CandidatePool, NBest, tune
from evaluation.tokens import References, Tokens

CANDIDATE_COUNT = 8


def make_tuning_problem(segment_count):
    """Feature 0 is a candidate's error count plus noise. Feature 1 is high-variance noise."""
    generator = np.random.default_rng(0)
    reference_ids = generator.integers(50, size=(segment_count, 12))
    outputs = np.repeat(reference_ids, CANDIDATE_COUNT, axis=0)
    is_error = generator.random(outputs.shape) < 0.3
    outputs[is_error] = 99
    features = generator.normal(size=(len(outputs), 2)) * [0.3, 100]
    features[:, 0] += is_error.sum(axis=1)
    nbest = NBest(
        np.repeat(np.arange(segment_count), CANDIDATE_COUNT), features, Tokens.from_ids(outputs)
    )
    return (
        nbest,
        References.from_tokens(Tokens.from_ids(reference_ids)),
        is_error.sum(axis=1).reshape(segment_count, -1),
    )


def test_tuning_corrects_a_wrong_sign_and_ignores_a_noise_feature():
    nbest, references, error_counts = make_tuning_problem(200)
    weights = tune(lambda weights: nbest, references, np.array([0.1, 0.002]))
    best_indices = (nbest.features @ weights).reshape(error_counts.shape).argmax(axis=1)
    assert error_counts[np.arange(200), best_indices].mean() < error_counts.min(axis=1).mean() + 0.1


def test_a_small_dev_set_changes_the_weights_less():
    def measure_weight_change(segment_count):
        nbest, references, _ = make_tuning_problem(segment_count)
        return -tune(lambda weights: nbest, references, np.zeros(2))[0]

    assert 0 < measure_weight_change(3) < measure_weight_change(200) / 2


def test_weights_are_unchanged_without_candidates():
    empty_nbest = NBest(np.empty(0, int), np.empty((0, 2)), Tokens.from_ids([]))
    assert tune(lambda weights: empty_nbest, make_tuning_problem(1)[1], np.ones(2)).tolist() == [
        1,
        1,
    ]


def test_the_pool_deduplicates_candidates():
    nbest, references, _ = make_tuning_problem(5)
    pool = CandidatePool(references, 2)
    pool.add_candidates(nbest)
    pool.add_candidates(nbest)
    assert pool.segments.tolist() == nbest.segments.tolist()
