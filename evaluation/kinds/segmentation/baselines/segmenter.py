"""The input and output handling of all segmenters, and the baseline that splits nothing."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from evaluation.baselines.base import Training
from evaluation.corpus import File
from evaluation.formats.plain import write_lines
from evaluation.kinds.segmentation.answers import (
    MAX_CHARACTERS,
    MAX_MORPHS,
    join_morphs,
    make_segment,
)
from evaluation.kinds.segmentation.gold import list_words
from evaluation.kinds.segmentation.rows import read_rows

type WordSegmenter = Callable[[Sequence[str]], Sequence[Sequence[str]]]  # words to their morphs


def segment_file(source: File, segment_words: WordSegmenter) -> File:
    """An entry of several words, such as "ice creams", is split at its spaces first."""
    entries = list_words(read_rows(source), source)
    words = list(dict.fromkeys(chain.from_iterable(map(str.split, entries))))
    morphs_by_word = dict(zip(words, segment_words(words), strict=True))

    def format_row(entry: str) -> str:
        entry_morphs = [morph for word in entry.split() for morph in morphs_by_word[word]]
        is_within_limits = (
            len(entry_morphs) <= MAX_MORPHS and len(join_morphs(entry_morphs)) <= MAX_CHARACTERS
        )
        return make_segment(entry, [join_morphs(entry_morphs) if is_within_limits else entry])

    return File("segmentation.tsv", write_lines(map(format_row, entries)))


class NoSplitSystem:
    def train(self, training: Training, model: Path) -> None:
        """This baseline has no parameters."""

    def run(self, model: Path, source: File) -> File:
        return segment_file(source, lambda words: [[word] for word in words])


NO_SPLIT = NoSplitSystem()
