"""An estimator's training data: labelled translations, and any parallel text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from evaluation.baselines.parallel import read_parallel_text
from evaluation.corpus import File
from evaluation.direction import Direction
from evaluation.errors import InputError
from evaluation.formats.limits import TRAINING_LIMITS
from evaluation.formats.plain import read_lines, write_lines
from evaluation.kinds.quality_estimation.labels import extract_table_labels, read_labels
from evaluation.kinds.quality_estimation.pairs import SentencePair, read_table, split_pair


@dataclass
class TrainingData:
    pairs: list[SentencePair] = field(default_factory=list)
    labels: list[float] = field(default_factory=list)
    parallel: list[SentencePair] = field(default_factory=list)

    @classmethod
    def from_corpora(cls, corpora: Sequence[Sequence[File]], direction: Direction) -> Self:
        data = cls()
        for files in corpora:
            data._add_corpus(files, f"{direction.source}-{direction.target}")
        if not data.labels:
            raise InputError(
                "The data has no labels. Give a table with a label or post_edit column, "
                "a table and its labels, or sources, translations and labels."
            )
        return data

    def _add_corpus(self, files: Sequence[File], direction: str) -> None:
        lines = read_lines(files[0], limits=TRAINING_LIMITS)
        if len(files) == 1 or 2 * sum("\t" in line for line in lines) > len(lines):
            table, label_files = read_table(lines, files[0].name), files[1:]
            segments = table.segments
            labels = None if label_files else extract_table_labels(table, files[0].name, direction)
        else:
            texts = zip(*read_parallel_text(files[:2]), strict=True)
            segments = ["\t".join(text.replace("\t", " ") for text in pair) for pair in texts]
            labels, label_files = None, files[2:]
        if len(label_files) > 1:
            raise InputError(
                f"{label_files[1].name} is one file too many: a corpus has one of labels."
            )
        if label_files:
            labels = read_labels(label_files[0], segments, direction)
        (self.pairs if labels else self.parallel).extend(map(split_pair, segments))
        self.labels += map(float, labels or [])


def read_pairs(source: File) -> list[SentencePair]:
    return list(map(split_pair, read_table(read_lines(source), source.name).segments))


def write_scores(scores: Sequence[float]) -> File:
    return File("scores.txt", write_lines(f"{score:.6f}" for score in scores))
