import json
import subprocess
import sys
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest

from evaluation.baselines.serialization import (
    DamagedModelError,
    load_arrays,
    load_step,
    read_json,
    save_arrays,
    save_step,
    write_json,
)
from evaluation.errors import InputError


@dataclass
class ExampleModel:
    STORED_KEY: ClassVar[str] = "example"

    counts: dict[str, int]


@pytest.mark.parametrize("array", [np.zeros(2), np.array([{}, {}, {}], object)])
def test_array_with_another_shape_or_a_pickle_is_rejected(tmp_path, array):
    save_arrays(tmp_path, "model", 1, {}, {"part": np.zeros(3)})
    np.save(tmp_path / "model.part.npy", array)
    with pytest.raises(DamagedModelError, match=r"model\.part\.npy is missing or damaged"):
        load_arrays(tmp_path, "model", 1)


def test_step_is_saved_under_its_stored_key(tmp_path):
    path, model = tmp_path / "model.json", ExampleModel({"ñ": 2})
    save_step(model, path)
    assert json.loads(path.read_bytes()) == {"format": 1, "example": {"counts": {"ñ": 2}}}
    assert load_step(ExampleModel, path) == model


def test_lone_surrogate_is_preserved(tmp_path):
    save_arrays(tmp_path, "model", 1, {"words": ["\udcff"]}, {})
    assert load_arrays(tmp_path, "model", 1)[0]["words"] == ["\udcff"]


LOADERS = {
    "json": lambda path: read_json(path, ExampleModel),
    "step": lambda path: load_step(ExampleModel, path),
    "arrays": lambda path: load_arrays(path.parent, path.stem, 1),
}
DAMAGED_CONTENTS = {
    "missing": None,
    "truncated": b'{"format": 1, "exa',
    "not-utf8": b"\xff",
    "not-an-object": b"[]",
    "missing-keys": b"{}",
    "wrong-types": b'{"format": 1, "counts": 1, "example": {"counts": 1}, "arrays": 1}',
}


@pytest.mark.parametrize("loader", LOADERS)
@pytest.mark.parametrize("damage", DAMAGED_CONTENTS)
def test_damaged_file_raises_damaged_model_error(tmp_path, loader, damage):
    path = tmp_path / "model.json"
    if content := DAMAGED_CONTENTS[damage]:
        path.write_bytes(content)
    with pytest.raises(DamagedModelError, match=r"^The model file model\.json is missing"):
        LOADERS[loader](path)


@pytest.mark.parametrize("loader", ["step", "arrays"])
def test_other_format_version_is_rejected(tmp_path, loader):
    write_json(tmp_path / "model.json", {"format": 2, "arrays": {}})
    with pytest.raises(InputError, match=r"model\.json has format 2, .* reads format 1"):
        LOADERS[loader](tmp_path / "model.json")


def test_importing_does_not_load_numpy():
    code = f"import sys, {read_json.__module__}; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
