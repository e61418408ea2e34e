"""Language-independent evidence that an output line translates a given source line.

A translation's length correlates with its source's, and it preserves digits, names and most
punctuation.
"""

import re
from collections.abc import Sequence

import numpy as np

from evaluation.arrays import Floats, Mask

_PUNCTUATION = ("?？؟", "!！", '"“”„«»「」', "(（", ":：", "@", "#", "%％٪", "/")
_DIGITS = tuple(
    "".join(chr(zero_code_point + digit) for zero_code_point in (0x30, 0x660, 0x6F0, 0x966, 0xFF10))
    for digit in range(10)
)
_MARKS = (*_PUNCTUATION, *_DIGITS)
# The digits of one number are correlated, so each has a lower weight.
_MARK_WEIGHTS = np.array([0.8] * len(_PUNCTUATION) + [0.4] * len(_DIGITS))
# The probability that a translation preserves a feature's presence or absence.
_PRESERVE_PROBABILITY = 0.75
_OUTLIER_SHARE = 0.05  # the share of translations that do not resemble their source at all
_MAX_STEM_SEARCH_CHARACTERS = 1000
_BATCH_SIZE = 250  # lines; small enough to fit in the CPU cache
# In a short file, lengths and marks are insufficient, and comparing word stems is cheap.
_SHORT_FILE_LINES = 100
_STEM = re.compile(r"\b[^\W\d]{4}")
_STEM_WEIGHT = 0.5
_MAX_STEMS = 300

_MARK_INDICES = np.full(0x10000, -1, dtype=np.int8)
for _mark_index, _characters in enumerate(_MARKS):
    _MARK_INDICES[[ord(character) for character in _characters]] = _mark_index


class AlignmentModel:
    """A length model and a model of binary features (marks and stems), fitted to one output."""

    def __init__(self, sources: Sequence[str], lines: Sequence[str]) -> None:
        source_lengths, source_features = _extract_features(sources)
        lengths, self.features = _extract_features(lines)
        weights = _MARK_WEIGHTS
        if len(lines) <= _SHORT_FILE_LINES:
            source_stems, stems = _find_shared_stems(sources, lines)
            source_features = np.hstack([source_features, source_stems])
            self.features = np.hstack([self.features, stems])
            weights = np.append(weights, [_STEM_WEIGHT] * stems.shape[1])
        self.has_source, self.has_text = source_lengths > 0, lengths > 0

        # The model uses only output statistics that are invariant under reordering.
        self.log_lengths = np.log(lengths + 3)
        source_log_lengths = np.log(source_lengths + 3)
        mean, std = _compute_mean_and_std(self.log_lengths[self.has_text])
        source_mean, source_std = _compute_mean_and_std(source_log_lengths[self.has_source])
        slope = np.clip(std / source_std, 0.8, 1.25)
        self.expected_log_lengths = mean + slope * (source_log_lengths - source_mean)
        self.variance = 0.015 + 0.6 / (source_lengths + 3) + 0.6 / np.exp(self.expected_log_lengths)
        self.length_surprisal = 0.5 * ((self.log_lengths - mean) / std) ** 2 + np.log(std)

        rate = (self.features.sum(axis=0) + 0.5) / (len(lines) + 1)
        source_rate = (source_features.sum(axis=0) + 0.5) / (len(lines) + 1)
        preserve_present = _PRESERVE_PROBABILITY * np.minimum(rate / source_rate, 1)
        preserve_absent = _PRESERVE_PROBABILITY * np.minimum(source_rate / rate, 1)
        # Row 0 applies if the source line lacks the feature, and row 1 if it has it.
        probabilities = np.array(
            [(1 - preserve_absent) * rate, preserve_present + (1 - preserve_present) * rate]
        )
        absent_scores = weights * np.log((1 - probabilities) / (1 - rate))
        present_scores = weights * np.log(probabilities / rate) - absent_scores
        self.feature_weights = np.where(source_features, present_scores[1], present_scores[0])
        self.bias = absent_scores[0].sum() + source_features @ (absent_scores[1] - absent_scores[0])
        self.bias -= 0.5 * np.log(self.variance)

    def score_shift(self, shift: int) -> Floats:
        """Return, for each line i, the log-likelihood ratio that it translates line i + `shift`.

        The alternative hypothesis is that it translates a random source line.
        """
        line_count = len(self.log_lengths)
        output_slice = slice(max(0, -shift), line_count - max(0, shift))
        source_slice = slice(max(0, shift), line_count - max(0, -shift))
        residuals = self.log_lengths[output_slice] - self.expected_log_lengths[source_slice]
        errors = residuals**2 / self.variance[source_slice]
        log_ratios = self.bias[source_slice] + self.length_surprisal[output_slice] - 0.5 * errors
        log_ratios += np.einsum(
            "ij,ij->i", self.feature_weights[source_slice], self.features[output_slice]
        )
        ratios = np.exp(np.minimum(log_ratios, 4))
        evidence = np.zeros(line_count)
        evidence[output_slice] = np.log(_OUTLIER_SHARE + (1 - _OUTLIER_SHARE) * ratios)
        evidence[output_slice] *= self.has_text[output_slice] & self.has_source[source_slice]
        return evidence


def _compute_mean_and_std(values: Floats) -> tuple[float, float]:
    return (float(values.mean()), max(float(values.std()), 0.2)) if len(values) else (0.0, 1.0)


def _find_shared_stems(sources: Sequence[str], lines: Sequence[str]) -> tuple[Mask, Mask]:
    """Return (line, stem) presence masks of both texts, for the stems that occur in both."""
    stem_sets = [
        [set(_STEM.findall(line[:_MAX_STEM_SEARCH_CHARACTERS].lower())) for line in text]
        for text in (sources, lines)
    ]
    source_stems, output_stems = ({stem for line in text for stem in line} for text in stem_sets)
    shared_stems = sorted(source_stems & output_stems)[:_MAX_STEMS]
    source_mask, output_mask = (
        np.array([[stem in line for stem in shared_stems] for line in text], dtype=bool)
        for text in stem_sets
    )
    return source_mask, output_mask


def _extract_features(lines: Sequence[str]) -> tuple[Floats, Mask]:
    """Return each line's length excluding spaces, and a (line, mark) presence mask."""
    lengths, marks = np.empty(len(lines)), np.zeros((len(lines), len(_MARKS)), dtype=bool)
    for start in range(0, len(lines), _BATCH_SIZE):
        batch = lines[start : start + _BATCH_SIZE]
        text = "\n".join(batch) + "\n"
        code_points = np.frombuffer(text.encode("utf-32-le", "replace"), dtype="<u4")
        character_counts = np.fromiter(map(len, batch), dtype=np.intp)
        end_offsets = np.cumsum(character_counts + 1)
        space_offsets = np.flatnonzero(code_points == ord(" "))
        space_counts = np.diff(space_offsets.searchsorted(end_offsets), prepend=0)
        lengths[start : start + _BATCH_SIZE] = character_counts - space_counts
        mark_indices = _MARK_INDICES.take(code_points, mode="clip")
        mark_offsets = np.flatnonzero(mark_indices >= 0)
        line_indices = start + end_offsets.searchsorted(mark_offsets, side="right")
        marks[line_indices, mark_indices[mark_offsets]] = True
    return lengths, marks
