"""Model serialization: JSON and `.npy` files, never pickles.

| functions | files |
|---|---|
| `write_json`, `read_json` | one JSON value, such as a dataclass |
| `save_step`, `load_step` | `{"format": STEP_FORMAT, STORED_KEY: fields}` |
| `save_arrays`, `load_arrays` | a `NAME.json` header, and a `NAME.KEY.npy` for each array |

Dataclass field names are stored as keys, so renaming one breaks existing models. NumPy is imported
on use: it is slow to load, and the text steps and external programs do not need it.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from pydantic import TypeAdapter

from evaluation.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

STEP_FORMAT = 1

type Arrays = Mapping[str, NDArray[Any]]


class StepModel(Protocol):
    """A dataclass that a preprocessing step has learned."""

    STORED_KEY: ClassVar[str]  # identifies the step in its file; must never change


class DamagedModelError(InputError):
    """A model file is missing, cannot be parsed or has unexpected contents."""

    @classmethod
    def from_file_name(cls, file_name: str) -> DamagedModelError:
        return cls(f"The model file {file_name} is missing or damaged. Train it again.")


def check_format_version(path: Path, actual: object, expected: int) -> None:
    if actual != expected:
        raise InputError(
            f"The model file {path.name} has format {actual}, and this version of Podium reads "
            f"format {expected}. Train it again."
        )


def write_json(path: Path, value: object, *, indent: int | None = None) -> None:
    """Write `value`, which may be or contain dataclasses and pydantic models."""
    text = json.dumps(value, ensure_ascii=False, indent=indent, default=_to_json_value)
    # UTF-8 cannot encode a lone surrogate; its backslash escape is valid JSON.
    path.write_bytes(text.encode(errors="backslashreplace"))


def read_json[T](path: Path, value_type: type[T]) -> T:
    """Raise `DamagedModelError` unless `path` holds a valid `value_type`."""
    with _detect_damage(path):
        return TypeAdapter(value_type).validate_python(json.loads(path.read_bytes()))


def save_step(model: StepModel, path: Path) -> None:
    write_json(path, {"format": STEP_FORMAT, model.STORED_KEY: model})


def load_step[Model: StepModel](model_type: type[Model], path: Path) -> Model:
    document = read_json(path, dict)
    with _detect_damage(path):
        actual_version = document["format"]
    check_format_version(path, actual_version, STEP_FORMAT)
    if model_type.STORED_KEY not in document:
        raise InputError(f"{path.name} is not a model of this step.")
    with _detect_damage(path):
        return TypeAdapter(model_type).validate_python(document[model_type.STORED_KEY])


def save_arrays(
    directory: Path, name: str, version: int, metadata: Mapping[str, Any], arrays: Arrays
) -> None:
    """Write `arrays`, and a header with `version`, their shapes and the keys of `metadata`."""
    import numpy as np

    directory.mkdir(parents=True, exist_ok=True)
    for key, array in arrays.items():
        np.save(directory / f"{name}.{key}.npy", array, allow_pickle=False)
    shapes = {key: array.shape for key, array in arrays.items()}
    write_json(directory / f"{name}.json", {"format": version, "arrays": shapes, **metadata})


def load_arrays(directory: Path, name: str, version: int) -> tuple[dict[str, Any], Arrays]:
    """Return the header and the arrays, memory-mapped so that load time is independent of size."""
    path = directory / f"{name}.json"
    header = read_json(path, dict)
    with _detect_damage(path):
        actual_version, shapes = header["format"], dict(header["arrays"])
    arrays = {
        key: _map_array(directory / f"{name}.{key}.npy", shape) for key, shape in shapes.items()
    }
    check_format_version(path, actual_version, version)
    return header, arrays


def _map_array(path: Path, expected_shape: list[int]) -> NDArray[Any]:
    import numpy as np

    with _detect_damage(path):
        array = np.asarray(np.load(path, mmap_mode="c"))
    # Kernels check no bounds, so an array from another training run must not reach them.
    if list(array.shape) != expected_shape:
        raise DamagedModelError.from_file_name(path.name)
    return array


def _to_json_value(value: object) -> Any:
    return TypeAdapter(type(value)).dump_python(value, mode="json")


@contextmanager
def _detect_damage(path: Path) -> Iterator[None]:
    """Convert parse errors. Other I/O errors, such as `PermissionError`, are not damage."""
    try:
        yield
    except (
        FileNotFoundError,
        NotADirectoryError,
        EOFError,
        KeyError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise DamagedModelError.from_file_name(path.name) from error
