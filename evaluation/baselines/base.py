"""The interface of a baseline system."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from evaluation.corpus import File
from evaluation.direction import Direction

# Receives the completed fraction, from 0 to 1, and the current stage.
type ProgressCallback = Callable[[float, str], None]


@dataclass(frozen=True)
class Training:
    """The inputs of training. A translation corpus is a source file and a target file."""

    direction: Direction
    corpora: Sequence[Sequence[File]]
    dev: Sequence[File]
    recipe: Mapping[str, Any]
    report: ProgressCallback
    cover: File | None = None  # the source to be translated, for a recipe that selects data


class System(Protocol):
    """A reference system. Its model is a directory of data files, never pickles."""

    def train(self, training: Training, model: Path) -> None: ...

    def run(self, model: Path, source: File) -> File:
        """Convert `source`, in the kind's "text" format, into a valid submission file."""


@dataclass(frozen=True)
class BaselineEntry:
    """A kind's declaration of a `System`, whose module is imported on first use."""

    title: str
    module: str
    attribute: str = "SYSTEM"
    needs_training: bool = True
    runs_program: bool = False  # its recipe names a program, which only an operator may do
    is_combinable: bool = True  # its output is good enough to be an input of a combination
    # Returns why this machine cannot run it for a direction, or None if it can.
    get_unavailable_reason: Callable[[Direction], str | None] = lambda direction: None

    def load_system(self) -> System:
        return getattr(import_module(self.module), self.attribute)
