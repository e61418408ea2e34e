from collections.abc import Sequence

import numpy as np

from evaluation.arrays import Floats
from evaluation.errors import InputError
from evaluation.kinds.quality_estimation.metrics import METRICS
from evaluation.kinds.quality_estimation.numbers import MAX_MAGNITUDE
from evaluation.metrics.base import Score

VERSION = 1


class QualityScorer:
    """Several sets of labels, such as one for each annotator, are averaged."""

    def __init__(self, references: Sequence[Sequence[str]], metrics: Sequence[str]) -> None:
        if len({len(labels) for labels in references}) != 1:
            raise InputError("Give at least one set of labels, all of the same length.")
        self.labels = np.mean([_parse_floats(labels) for labels in references], axis=0)
        self.metrics = metrics
        self.signature = f"nrefs:{len(references)}|v:{VERSION}"

    def score(self, hypotheses: Sequence[str]) -> dict[str, Score]:
        if len(hypotheses) != len(self.labels):
            raise InputError(
                f"There are {len(hypotheses):,} scores for {len(self.labels):,} segments."
            )
        pairs = np.column_stack((_parse_floats(hypotheses), self.labels))
        return {
            name: Score(METRICS[name].score(pairs), f"{name}|{self.signature}", pairs)
            for name in self.metrics
        }


def _parse_floats(segments: Sequence[str]) -> Floats:
    try:
        numbers = np.fromiter(map(float, segments), np.float64)
    except ValueError:
        raise InputError("Every score must be a number.") from None
    if not (np.abs(numbers) <= MAX_MAGNITUDE).all():
        raise InputError(f"Every score must be a number within ±{MAX_MAGNITUDE:g}.")
    return numbers
