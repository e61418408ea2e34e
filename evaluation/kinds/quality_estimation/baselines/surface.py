"""Features that need no training: lengths, repetition, and overlap with the source."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import log1p

import numpy as np

from evaluation.arrays import Floats
from evaluation.kinds.quality_estimation.baselines.text import ParallelText
from evaluation.metrics.ngrams import compute_ngram_totals, count_matches
from evaluation.metrics.tokenizers import CHARACTERS
from evaluation.tokens import References

_NGRAM_ORDER = 4
_DIGITS = re.compile(r"\d+")
_PUNCTUATION = re.compile(r"[^\w\s]")


def compute_surface_features(text: ParallelText) -> Floats:
    source, target = text
    rows = map(
        _compute_pair_features, source.lines, target.lines, source.words, target.words, strict=True
    )
    return np.column_stack((list(rows), _measure_character_overlap(text)))


def _compute_pair_features(
    source: str, target: str, source_words: list[str], target_words: list[str]
) -> list[float]:
    log_word_ratio = log1p(len(target_words)) - log1p(len(source_words))
    log_character_ratio = log1p(len(target)) - log1p(len(source))
    return [
        log1p(len(source_words)),
        log1p(len(target_words)),
        log_word_ratio,
        log_character_ratio,
        abs(log_character_ratio),
        sum(map(len, source_words)) / (len(source_words) + 1),
        _measure_repetition(target_words) - _measure_repetition(source_words),
        _measure_repetition(list(pairwise(target_words)))
        - _measure_repetition(list(pairwise(source_words))),
        len(set(source_words) & set(target_words)) / (len(target_words) + 1),
        len(set(source.split()) & {word for word in target.split() if word.islower()})
        / (len(target_words) + 1),
        sum(map(str.isupper, source)) / (len(source) + 1),
        sum(map(str.isdigit, source)) / (len(source) + 1),
        sum(map(str.isascii, source)) / (len(source) + 1),
        _measure_mismatch(_DIGITS, source, target),
        _measure_mismatch(_PUNCTUATION, source, target),
    ]


def _measure_repetition(items: Sequence[object]) -> float:
    return (len(items) - len(set(items))) / (len(items) + 1)


def _measure_mismatch(pattern: re.Pattern[str], source: str, target: str) -> float:
    counts = Counter(pattern.findall(source))
    counts.subtract(pattern.findall(target))
    return log1p(sum(map(abs, counts.values())))


def _measure_character_overlap(text: ParallelText) -> Floats:
    """Return the character n-gram overlap, which comes from names and cognates."""
    source, target = (CHARACTERS.tokenize_to_ids(map(str.lower, side.lines)) for side in text)
    matches = count_matches(target, References.from_tokens(source), _NGRAM_ORDER)
    totals = compute_ngram_totals(np.maximum(source.lengths, target.lengths), _NGRAM_ORDER)
    return (matches / (totals + 1))[:, [0, -1]]
