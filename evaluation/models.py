"""Train a baseline into a model directory, and run it from there."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from evaluation.baselines.base import Training
from evaluation.baselines.serialization import (
    DamagedModelError,
    check_format_version,
    read_json,
    write_json,
)
from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.kinds import get_baseline

FORMAT = 1
MANIFEST_NAME = "manifest.json"
_DATA_DIRECTORY = "data"


def train_model(kind: str, system: str, training: Training, directory: Path) -> None:
    """Write a model to `directory`, which must be new, empty or an earlier model."""
    entry = get_baseline(kind, system)
    if entry.needs_training and not training.corpora:
        raise InputError(f"The {system} baseline needs training data.")
    with _replace_on_success(directory) as staging_directory:
        (staging_directory / _DATA_DIRECTORY).mkdir(parents=True)
        entry.load_system().train(training, staging_directory / _DATA_DIRECTORY)
        manifest = {
            "format": FORMAT,
            "kind": kind,
            "system": system,
            "direction": f"{training.direction.source}-{training.direction.target}",
            "recipe": dict(training.recipe),
            "sha256": _compute_digests(staging_directory / _DATA_DIRECTORY),
        }
        write_json(staging_directory / MANIFEST_NAME, manifest, indent=2)
    training.report(1.0, "done")


def run_model(directory: Path, source: File, *, allow_command: bool = False) -> File:
    manifest = _read_manifest(directory)
    check_format_version(directory / MANIFEST_NAME, manifest["format"], FORMAT)
    entry = get_baseline(manifest["kind"], manifest["system"])
    if entry.runs_program and not allow_command:
        raise InputError(
            f"This model runs the program that its {_DATA_DIRECTORY}/command.json names. "
            "If you trust that program, add --allow-command."
        )
    digests = _compute_digests(directory / _DATA_DIRECTORY)
    for name, digest in manifest["sha256"].items():
        if digests.get(name) != digest:
            raise DamagedModelError.from_file_name(name)
    return entry.load_system().run(directory / _DATA_DIRECTORY, source)


def _read_manifest(directory: Path) -> dict[str, Any]:
    try:
        manifest = read_json(directory / MANIFEST_NAME, dict)
    except DamagedModelError:
        manifest = {}
    match manifest:
        case {"format": int(), "kind": str(), "system": str(), "sha256": dict()}:
            return manifest
    raise InputError(f"{directory.name} is not a trained model: it has no valid {MANIFEST_NAME}.")


def _compute_digests(directory: Path) -> dict[str, str]:
    digests = {}
    for path in sorted(filter(Path.is_file, directory.rglob("*"))):
        with path.open("rb") as file:
            name = path.relative_to(directory).as_posix()
            digests[name] = file_digest(file, "sha256").hexdigest()
    return digests


@contextmanager
def _replace_on_success(directory: Path) -> Iterator[Path]:
    """Yield a staging path that replaces `directory` only if the block succeeds."""
    directory = directory.resolve()
    _require_replaceable(directory)
    directory.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(
        prefix=f".{directory.name}.", dir=directory.parent
    ) as temporary_directory:
        staging_directory = Path(temporary_directory, "new")
        yield staging_directory
        _require_replaceable(directory)
        if directory.exists():
            directory.rename(Path(temporary_directory, "old"))
        staging_directory.rename(directory)


def _require_replaceable(directory: Path) -> None:
    names = {path.name for path in directory.iterdir()} if directory.exists() else set()
    model_names = {MANIFEST_NAME, _DATA_DIRECTORY} if MANIFEST_NAME in names else set()
    if unexpected_names := names - model_names:
        raise InputError(
            f"{directory.name} holds {min(unexpected_names)}, which is no part of a model. "
            "Choose a new directory."
        )
    if names:
        _read_manifest(directory)
