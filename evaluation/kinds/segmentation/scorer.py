"""Per-word statistics. Each metric uses the gold answer that best matches the output."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import accumulate, chain

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

from evaluation.errors import InputError
from evaluation.kinds.segmentation.answers import MAX_MORPHS, split_morphs, split_segment
from evaluation.kinds.segmentation.metrics import METRICS
from evaluation.metrics.base import Score, Statistics

type Morphs = list[str]

VERSION = 1
_COLUMN_COUNT = 9
# Indices into a row of `_compute_word_statistics`, whose last column is always 1.
_METRIC_COLUMNS = {
    "f1": [0, 1, 2],
    "precision": [0, 1, 2],
    "recall": [0, 1, 2],
    "distance": [3, 8],
    "accuracy": [4, 8],
    "boundary-f1": [5, 6, 7],
}


class SegmentationScorer:
    def __init__(
        self, references: Sequence[Sequence[str]], metrics: Sequence[str], *, cased: bool
    ) -> None:
        if len({len(reference) for reference in references}) != 1:
            raise InputError("Give at least one gold file, all with the same number of words.")
        self.metrics = metrics
        self.cased = cased
        self.signature = f"nrefs:{len(references)}|case:{'mixed' if cased else 'lc'}|v:{VERSION}"
        self.words = [self._parse_segment(segment)[0] for segment in references[0]]
        self.gold = [
            [morphs for segment in segments for morphs in self._parse_segment(segment)[1]]
            for segments in zip(*references, strict=True)
        ]

    def score(self, hypotheses: Sequence[str]) -> dict[str, Score]:
        if len(hypotheses) != len(self.gold):
            raise InputError(f"There are {len(hypotheses):,} answers for {len(self.gold):,} words.")
        outputs = [self._parse_segment(segment)[1][0] for segment in hypotheses]
        values = chain.from_iterable(
            map(_compute_word_statistics, self.words, outputs, self.gold, strict=True)
        )
        table = np.fromiter(values, np.int32).reshape(-1, _COLUMN_COUNT)
        scores = {}
        for name in self.metrics:
            statistics = (
                _hash_morphs(outputs) if name == "morphs" else table[:, _METRIC_COLUMNS[name]]
            )
            signature = f"{name}|{self.signature}"
            scores[name] = Score(METRICS[name].score(statistics), signature, statistics)
        return scores

    def _parse_segment(self, segment: str) -> tuple[str, list[Morphs]]:
        word, answers = split_segment(segment if self.cased else segment.lower())
        return word, [split_morphs(answer) for answer in answers]


def _compute_word_statistics(word: str, output: Morphs, gold: list[Morphs]) -> tuple[int, ...]:
    count = len(output)
    if output in gold and "" not in output and "".join(output) == word:
        return count, count, count, 0, 1, count - 1, count - 1, count - 1, 1
    overlap = _select_best_counts(
        [(LCSseq.similarity(output, answer), count, len(answer)) for answer in gold]
    )
    distance = min(Levenshtein.distance(" ".join(output), " ".join(answer)) for answer in gold)
    return *overlap, distance, output in gold, *_compare_boundaries(word, output, gold), 1


def _compare_boundaries(word: str, output: Morphs, gold: list[Morphs]) -> tuple[int, int, int]:
    """Return the correct, predicted and gold boundary counts.

    `word` counts only if a `gold` answer concatenates to it, so all systems are scored on the same
    words. An `output` that does not concatenate to `word` has no correct boundary.
    """
    gold_boundaries = [_find_boundaries(answer) for answer in gold if "".join(answer) == word]
    if not gold_boundaries:
        return 0, 0, 0
    predicted = _find_boundaries(output)
    comparable = predicted if "".join(output) == word else set()
    return _select_best_counts(
        [
            (len(comparable & expected), len(predicted), len(expected))
            for expected in gold_boundaries
        ]
    )


def _find_boundaries(morphs: Morphs) -> set[int]:
    return set(accumulate([len(morph) for morph in morphs if morph][:-1]))


def _select_best_counts(counts: list[tuple[int, int, int]]) -> tuple[int, int, int]:
    """Select the (correct, predicted, gold) with the best F1, then the lowest gold count."""
    if len(counts) == 1:
        return counts[0]
    return max(counts, key=lambda row: (row[0] / max(row[1] + row[2], 1), -row[2]))


def _hash_morphs(outputs: list[Morphs]) -> Statistics:
    """Return fixed-width rows of hashes, which a randomization test can swap between outputs."""
    distinct_morphs = [[morph for morph in dict.fromkeys(morphs) if morph] for morphs in outputs]
    morph_counts = np.fromiter(map(len, distinct_morphs), np.int64)
    if morph_counts.max(initial=0) > MAX_MORPHS:
        raise InputError(f"An answer has more than the limit of {MAX_MORPHS} different morphs.")
    morphs = list(chain.from_iterable(distinct_morphs))
    # A 48-bit hash is exact in float64.
    hashes = {
        morph: 1 + int.from_bytes(blake2b(morph.encode(), digest_size=6).digest())
        for morph in {*morphs}
    }
    table = np.zeros((len(outputs), MAX_MORPHS), np.int64)
    table[np.arange(MAX_MORPHS) < morph_counts[:, None]] = [hashes[morph] for morph in morphs]
    return table
