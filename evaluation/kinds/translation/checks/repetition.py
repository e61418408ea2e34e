"""Detect degenerate decoding: a phrase that loops in a line, or one line for many sources."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress

from evaluation.corpus import Note, Source
from evaluation.kinds.translation.checks.locations import format_locations

_PROBE_LENGTH = 6
_MIN_REPEATS = 4
_MAX_COUNTED_REPEATS = 100
_MIN_LOOP_BYTES = 30  # in UTF-8, so that Chinese needs no more words than other languages
_MIN_SYMBOL_REPEATS = 40  # human text also contains "!!!!!!" and runs of dashes
_REPEATED_SYLLABLE = r"([^\W\d_]{2})\1\1"
_SYMBOL_RUN = r"([\W\d_]{1,3})\1{4}"
_MIN_DUPLICATE_LINES = 5
_MIN_DUPLICATE_SHARE = 0.05


def check_repetition(lines: Sequence[str], source: Source) -> Note | None:
    loop_indices = list(
        compress(range(len(lines)), map(_has_unexplained_loop, lines, source.segments, strict=True))
    )
    if loop_indices:
        return Note(
            "repetition",
            f"A word, phrase or sign is repeated over and over, as in a decoder's loop, in "
            f"{format_locations(loop_indices, source)}.",
        )
    return _check_duplicate_lines(lines, source)


def _check_duplicate_lines(lines: Sequence[str], source: Source) -> Note | None:
    for text, count in Counter(filter(str.strip, lines)).most_common(1):
        if count >= (min_count := max(_MIN_DUPLICATE_LINES, _MIN_DUPLICATE_SHARE * len(lines))):
            indices = [index for index, line in enumerate(lines) if line == text]
            if len({source.segments[index] or index for index in indices}) >= min_count:
                return Note(
                    "repetition",
                    f"The same translation is repeated in {format_locations(indices, source)}.",
                )
    return None


def _has_unexplained_loop(line: str, source_segment: str) -> bool:
    """Return whether `line` has a loop that repetition in `source_segment` does not explain."""
    for unit, repeat_count in _find_loops(line, _MIN_REPEATS):
        if any(map(str.isalpha, unit)):
            is_long = len(unit.encode()) * repeat_count >= _MIN_LOOP_BYTES
            if is_long and repeat_count > 2 * _count_source_repeats(source_segment):
                return True
        elif (
            unit.strip()
            and repeat_count >= _MIN_SYMBOL_REPEATS
            and not re.search(_SYMBOL_RUN, source_segment)
        ):
            return True
    return False


def _count_source_repeats(source_segment: str) -> int:
    """Count more leniently than in outputs: "no, no, no" and "hahaha" justify a repetition."""
    if re.search(_REPEATED_SYLLABLE, source_segment):
        return _MAX_COUNTED_REPEATS
    loops = _find_loops(source_segment.lower(), _MIN_REPEATS - 1)
    return max(
        (repeat_count for unit, repeat_count in loops if any(map(str.isalpha, unit))), default=0
    )


def _find_loops(line: str, min_repeats: int) -> list[tuple[str, int]]:
    """Return (unit, repeat count) for the loops in `line`. A few probes detect any long loop."""
    length = len(line)
    loops = []
    for start in range(length - 2 * _PROBE_LENGTH - 2, 0, -max(length // 5, _PROBE_LENGTH)):
        probe = line[start : start + _PROBE_LENGTH]
        if line.count(probe) < min_repeats - 1:
            continue
        previous_start = line.rfind(probe, 0, start + _PROBE_LENGTH - 1)
        if previous_start < 0:
            continue
        unit = line[previous_start:start]
        loop_start, loop_end, max_length = previous_start, start, _MAX_COUNTED_REPEATS * len(unit)
        while start - loop_start < max_length and line.endswith(unit, 0, loop_start):
            loop_start -= len(unit)
        while loop_end - loop_start < max_length and line.startswith(unit, loop_end):
            loop_end += len(unit)
        if (repeat_count := (loop_end - loop_start) // len(unit)) >= min_repeats:
            loops.append((unit, repeat_count))
    return loops
