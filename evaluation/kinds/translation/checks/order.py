"""Detect misaligned lines: shifted against the source, or shuffled.

Each line has a log-likelihood ratio that it translates a given source line rather than a random
one. A span of lines is misaligned if its summed ratios favour other source lines.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evaluation.arrays import Floats
from evaluation.corpus import Note, Source
from evaluation.kinds.translation.checks.alignment_model import AlignmentModel
from evaluation.kinds.translation.checks.locations import format_location
from evaluation.text.plurals import format_count

_MAX_SMALL_SHIFT = 2
_MAX_SHIFT = 20
_MIN_LINES = 5
# Minimum log-likelihood ratios for a note, before the correction for multiple comparisons.
_MIN_SHIFT_GAIN = 8.0
_MIN_SHUFFLE_GAIN = 2.0
_MIN_SHIFT_SUPPORT = 4.0
_LONG_SPAN_LINES = 100
_LENGTH_TOLERANCE = 0.2  # mean absolute error in log line length


@dataclass(frozen=True)
class _LineSpan:
    start: int
    end: int
    gain: float


def check_line_order(lines: Sequence[str], source: Source) -> Note | None:
    if len(lines) < _MIN_LINES or not any(source.segments):
        return None
    model = AlignmentModel(source.segments, lines)
    unshifted_scores = model.score_shift(0)
    # Multiple comparisons: a longer file has more spans, and so more false positives.
    correction = float(np.log(len(lines)))
    misaligned_span = _find_max_sum_span(-unshifted_scores)
    shifts = []
    # A large shift misaligns a long span, so search for one only if such a span exists.
    max_shift = min(
        _MAX_SHIFT if misaligned_span.gain > correction else _MAX_SMALL_SHIFT, len(lines) // 3
    )
    for shift in (shift for shift in range(-max_shift, max_shift + 1) if shift):
        shifted_scores = model.score_shift(shift)
        span = _find_max_sum_span(shifted_scores - unshifted_scores)
        # A gain over a poor translation is insufficient: the shifted lines must also score well.
        support = shifted_scores[span.start : span.end].sum()
        min_support = max(span.gain / 4, _MIN_SHIFT_SUPPORT * np.sqrt(abs(shift)))
        is_long = span.end - span.start > 2 + 2 * abs(shift)
        if is_long and span.gain > _MIN_SHIFT_GAIN + correction and support > min_support:
            shifts.append((span, shift))
    if sum(span.gain for span, _ in shifts) > misaligned_span.gain:
        return _build_shift_note(shifts, source)
    is_significant = misaligned_span.gain > _MIN_SHUFFLE_GAIN + 1.5 * correction
    if is_significant and _is_plausible_permutation(misaligned_span, model):
        location = format_location(misaligned_span.start, source)
        return Note(
            "shuffled",
            f"Lines look shuffled: from about {location} to about line {misaligned_span.end}, "
            "they do not seem to translate the source lines at those places.",
        )
    return None


def _is_plausible_permutation(span: _LineSpan, model: AlignmentModel) -> bool:
    """Sorting restores the expected lengths of shuffled lines, not of verbose or truncated ones."""
    if span.end - span.start >= _LONG_SPAN_LINES:
        return True
    line_slice = slice(span.start, span.end)
    is_nonempty = model.has_text[line_slice] & model.has_source[line_slice]
    actual = model.log_lengths[line_slice][is_nonempty]
    expected = model.expected_log_lengths[line_slice][is_nonempty]
    sorted_error = np.abs(np.sort(actual) - np.sort(expected)).mean()
    return bool(sorted_error < max(_LENGTH_TOLERANCE, np.abs(actual - expected).mean() / 2))


def _build_shift_note(shifts: list[tuple[_LineSpan, int]], source: Source) -> Note:
    """Report the first span, ignoring spans whose midpoint is in a span with a higher gain."""
    distinct_shifts: list[tuple[_LineSpan, int]] = []
    for span, shift in sorted(shifts, key=lambda candidate: -candidate[0].gain):
        midpoint = (span.start + span.end) // 2
        if not any(
            stronger_span.start <= midpoint < stronger_span.end
            for stronger_span, _ in distinct_shifts
        ):
            distinct_shifts.append((span, shift))
    first_span, shift = min(distinct_shifts, key=lambda candidate: candidate[0].start)
    distance = f"{format_count(abs(shift), 'line')} too {'early' if shift > 0 else 'late'}"
    location = format_location(first_span.start, source)
    return Note(
        "shifted",
        f"Lines look shifted against the source from about {location} to about "
        f"line {first_span.end}: each translation comes {distance}.",
    )


def _find_max_sum_span(gains: Floats) -> _LineSpan:
    """Return the contiguous span of `gains` with the maximum sum."""
    prefix_sums = np.concatenate(([0.0], np.cumsum(gains)))
    best_sums = prefix_sums - np.minimum.accumulate(prefix_sums)
    end = int(best_sums.argmax())
    start = end - int(prefix_sums[: end + 1][::-1].argmin())
    return _LineSpan(start, end, float(best_sums[end]))
