"""Corpus statistics after each step of a recipe."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from evaluation.baselines.base import ProgressCallback
from evaluation.baselines.language_model import LanguageModel
from evaluation.baselines.parallel import ParallelText
from evaluation.baselines.preprocessing.pipeline import SIDE_NAMES, SIDES, Preparation
from evaluation.baselines.preprocessing.sentences import Sentences
from evaluation.baselines.recipe import Recipe
from evaluation.direction import Direction


class CorpusReportRow(NamedTuple):
    """The field names are the keys of `podium prepare report --json`."""

    after: str  # the step's name, or "raw"
    side: str
    tokens: int
    types: int
    oov_rate: float  # percentage of dev tokens that are not in the training text
    perplexity: float  # per dev token, under a 5-gram model of the training text


def iterate_report_rows(
    direction: Direction,
    recipe: Recipe,
    corpora: Sequence[ParallelText],
    dev: ParallelText,
    report_progress: ProgressCallback,
) -> Iterator[CorpusReportRow]:
    """Yield a row for each side of the raw text, and one whenever a step has changed a side."""
    preparation = Preparation(direction, recipe, corpora, dev)
    last_measured: dict[int, Sentences] = {}
    for step in chain(["raw"], preparation.run(report_progress)):
        for side_index in SIDES:
            text = preparation.text[side_index]
            if last_measured.get(side_index) is not text:
                last_measured[side_index] = text
                dev_text = preparation.pipeline.sides[side_index].preprocess_lines(dev[side_index])
                statistics = _compute_statistics(text, dev_text)
                yield CorpusReportRow(step, SIDE_NAMES[side_index], *statistics)


def _compute_statistics(text: Sentences, dev: Sentences) -> tuple[int, int, float, float]:
    types = set(chain.from_iterable(text))
    is_unknown = [token not in types for token in chain.from_iterable(dev)]
    oov_rate = 100 * sum(is_unknown) / max(len(is_unknown), 1)
    return sum(map(len, text)), len(types), oov_rate, LanguageModel.train([text]).perplexity(dev)
