"""The identity baseline."""

from pathlib import Path

from evaluation.baselines.base import Training
from evaluation.corpus import File
from evaluation.formats.plain import read_lines, write_lines


class CopySystem:
    """Outputs the source unchanged, which gives the score of not translating."""

    def train(self, training: Training, model: Path) -> None:
        """The model has no parameters."""

    def run(self, model: Path, source: File) -> File:
        return File("copy.txt", write_lines(read_lines(source)))


SYSTEM = CopySystem()
