import json

import pytest

from evaluation import models
from evaluation.baselines.base import Training
from evaluation.corpus import File
from evaluation.direction import Direction
from evaluation.errors import InputError

SOURCE = File("source", b"uno\n\n dos \n")


def train_baseline(directory, system="copy", **recipe):
    training = Training(Direction("es", "ca"), [], [], recipe, lambda fraction, stage: None)
    models.train_model("translation", system, training, directory)


def test_copy_outputs_the_source(tmp_path):
    train_baseline(tmp_path)
    assert models.run_model(tmp_path, SOURCE).data == SOURCE.data


def test_failed_training_preserves_the_previous_model(tmp_path):
    train_baseline(tmp_path / "model")
    with pytest.raises(InputError, match="must name a program"):
        train_baseline(tmp_path / "model", "command")
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    assert models.run_model(tmp_path / "model", SOURCE).data == SOURCE.data


@pytest.mark.parametrize("name", ["notes.txt", "data/corpus.txt"])
def test_directory_with_other_files_is_never_replaced(tmp_path, name):
    (tmp_path / "data").mkdir()
    (tmp_path / name).write_text("user data")
    with pytest.raises(InputError, match="Choose a new directory"):
        train_baseline(tmp_path)
    assert (tmp_path / name).read_text() == "user data"


def test_command_model_requires_allow_command(tmp_path):
    train_baseline(tmp_path, "command", command=["cat"])
    with pytest.raises(InputError, match="--allow-command"):
        models.run_model(tmp_path, SOURCE)
    assert models.run_model(tmp_path, SOURCE, allow_command=True).data == SOURCE.data


def test_modified_file_is_detected(tmp_path):
    train_baseline(tmp_path, "command", command=["cat"])
    (tmp_path / "data" / "command.json").write_text("{}")
    with pytest.raises(InputError, match=r"command\.json is missing or damaged"):
        models.run_model(tmp_path, SOURCE, allow_command=True)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [({"format": 99}, "has format 99"), ({"sha256": 1}, "not a trained"), ({"system": "x"}, "'x'")],
)
def test_incompatible_manifest_is_rejected(tmp_path, overrides, message):
    train_baseline(tmp_path)
    path = tmp_path / models.MANIFEST_NAME
    path.write_text(json.dumps(json.loads(path.read_text()) | overrides))
    with pytest.raises(InputError, match=message):
        models.run_model(tmp_path, SOURCE)


@pytest.mark.parametrize(
    ("system", "message"), [("phrase", "needs training data"), ("moses", "Choose from copy")]
)
def test_missing_data_or_unknown_system_raises_input_error(tmp_path, system, message):
    with pytest.raises(InputError, match=message):
        train_baseline(tmp_path, system)
