"""The estimators, on synthetic translations with a known fraction of wrong words."""

import random

import numpy as np
import pytest
from sklearn.svm import SVR

from evaluation import models
from evaluation.baselines.base import Training
from evaluation.corpus import File
from evaluation.direction import Direction
from evaluation.errors import InputError
from evaluation.kinds.quality_estimation.baselines.regression import SvrModel


def generate_rows(row_count, seed):
    """The label is the fraction of wrong words, minus a term that only `model_score` predicts."""
    generator = random.Random(seed)
    for _ in range(row_count):
        word_ids, error_count, model_score = (
            generator.sample(range(100), 8),
            generator.randrange(6),
            generator.random(),
        )
        post_edit = [f"{word_id}t" for word_id in word_ids]
        translation = [f"{generator.randrange(100)}t" for _ in range(error_count)] + post_edit[
            error_count:
        ]
        yield {
            "source": " ".join(
                f"s{chr(97 + word_id // 10)}{chr(97 + word_id % 10)}" for word_id in word_ids
            ),
            "translation": " ".join(translation),
            "post_edit": " ".join(post_edit),
            "model_score": str(model_score),
            "label": str(error_count / 8 - model_score / 2),
        }


TRAIN, TEST = list(generate_rows(200, 0)), list(generate_rows(60, 1))


def make_table(data, *columns):
    lines = ["\t".join(row[column] for column in columns) for row in data]
    return File("data.tsv", "\n".join(["\t".join(columns)] * (len(columns) > 1) + lines).encode())


PUBLIC_COLUMNS = ("source", "translation", "model_score")
LABELLED = make_table(TRAIN, *PUBLIC_COLUMNS, "label")


@pytest.fixture
def predictor(tmp_path):
    def train_and_predict(system, *corpora, dev=(), columns=PUBLIC_COLUMNS, test=TEST):
        training = Training(Direction.from_string("en-de"), corpora, dev, {}, lambda *_: None)
        models.train_model("quality-estimation", system, training, tmp_path)
        return np.array(models.run_model(tmp_path, make_table(test, *columns)).data.split(), float)

    return train_and_predict


def compute_pearson(predictions):
    return np.corrcoef(predictions, [float(row["label"]) for row in TEST])[0, 1]


@pytest.mark.parametrize(
    "corpus",
    [
        [LABELLED],
        [make_table(TRAIN, *PUBLIC_COLUMNS), make_table(TRAIN, "label")],
        [make_table(TRAIN, column) for column in ("source", "translation", "label")],
    ],
)
def test_the_mean_is_that_of_the_training_labels(predictor, corpus):
    mean = np.mean([float(row["label"]) for row in TRAIN])
    assert predictor("mean", corpus) == pytest.approx([mean] * len(TEST), abs=1e-6)


def test_post_edits_serve_as_labels(predictor):
    data = [{"source": "a", "translation": "b c d e", "post_edit": "b c d f"}]
    assert predictor("mean", [make_table(data, *data[0])])[0] == 0.25


def test_text_features_correlate_and_the_model_score_improves_them(predictor, tmp_path):
    black_box = compute_pearson(predictor("svr-black-box", [LABELLED], columns=PUBLIC_COLUMNS[:2]))
    with_model_score = compute_pearson(
        predictor(
            "svr", [LABELLED], dev=[make_table(generate_rows(40, 2), *PUBLIC_COLUMNS, "label")]
        )
    )
    assert 0.6 < black_box < with_model_score - 0.05
    assert {path.suffix for path in tmp_path.rglob("*.*")} == {".json", ".npy"}


def test_parallel_text_improves_a_model_with_few_labels(predictor):
    small_corpus = [make_table(TRAIN[:20], *PUBLIC_COLUMNS, "label")]
    parallel = [make_table(TRAIN[20:], column) for column in ("source", "post_edit")]
    assert (
        compute_pearson(predictor("svr", small_corpus, parallel))
        > compute_pearson(predictor("svr", small_corpus)) + 0.05
    )


def test_labels_in_the_input_change_nothing(predictor):
    labelled = predictor("svr", [LABELLED], columns=(*PUBLIC_COLUMNS, "label"))
    assert labelled.tolist() == predictor("svr", [LABELLED]).tolist()


@pytest.mark.parametrize("row_count", [1, 2, 7])
def test_minimal_data_and_edge_cases_give_scores_in_the_label_range(predictor, row_count):
    edge_cases = [("", "x"), ("x", ""), ("!", "?"), ("中文", "a " * 2000)]
    test = [
        {"source": source, "translation": text, "model_score": "9"} for source, text in edge_cases
    ]
    labels = [float(row["label"]) for row in TRAIN[:row_count]]
    actual = predictor("svr", [make_table(TRAIN[:row_count], *PUBLIC_COLUMNS, "label")], test=test)
    assert min(labels) - 1e-6 <= actual.min() <= actual.max() <= max(labels) + 1e-6


def test_a_missing_model_score_is_reported(predictor):
    with pytest.raises(InputError, match="no model_score column"):
        predictor(
            "svr", [make_table(TRAIN[:9], *PUBLIC_COLUMNS, "label")], columns=PUBLIC_COLUMNS[:2]
        )


def test_data_without_labels_is_rejected(predictor):
    with pytest.raises(InputError, match="no labels"):
        predictor("svr", [make_table(TRAIN, *PUBLIC_COLUMNS)])


def test_the_stored_arrays_predict_as_scikit_learn_does():
    features = np.random.default_rng(0).normal(size=(100, 3))
    features = (features - features.mean(axis=0)) / features.std(axis=0)
    labels = features[:, 0]
    model = SvrModel.from_examples((features, labels), None, lambda *_: None)
    reference_model = SVR(C=1, gamma=0.1 / 3, epsilon=0.3).fit(features, labels)
    assert model.predict_labels(features) == pytest.approx(
        reference_model.predict(features), abs=0.01
    )
