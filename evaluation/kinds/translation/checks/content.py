"""Detect untranslated lines: empty ones, and copies of the source."""

import re
import unicodedata
from collections.abc import Sequence

from evaluation.corpus import Note, Source
from evaluation.direction import Direction
from evaluation.kinds.translation.checks.locations import format_locations
from evaluation.text.language_tags import get_primary_language
from evaluation.text.sampling import sample_evenly

_MIN_EMPTY_LINES = 2
_MIN_EMPTY_SHARE = 0.02
_MIN_COPIED_SHARE = 0.2
_MIN_SENTENCE_CHARACTERS = 25  # shorter lines are often correctly identical in both languages
_SAMPLE_SIZE = 200
_INITIAL_SAMPLE_SIZE = 40  # the rest of the sample is skipped if none of these is a copy
_NON_ALPHANUMERIC = re.compile(r"&#?\w+;|[\W_]")


def check_empty_lines(lines: Sequence[str], source: Source) -> Note | None:
    has_source = any(source.segments)  # the source is optional on the command line
    empty_indices = [
        index
        for index, line in enumerate(lines)
        if not line.strip() and (source.segments[index].strip() or not has_source)
    ]
    if len(empty_indices) >= max(_MIN_EMPTY_LINES, _MIN_EMPTY_SHARE * len(lines)):
        return Note(
            "empty-lines",
            f"{len(empty_indices)} of {len(lines)} translations are empty: "
            f"{format_locations(empty_indices, source)}.",
        )
    if empty_indices[-1:] == [len(lines) - 1]:
        return Note(
            "empty-lines",
            "The last translation is empty. If a line is missing higher up, all after it are "
            "out of place.",
        )
    return None


def check_copied_source(lines: Sequence[str], source: Source) -> Note | None:
    direction = Direction.from_string(source.direction)
    if get_primary_language(direction.source) == get_primary_language(direction.target):
        return None
    segments = source.segments
    sentence_indices = [
        index for index, segment in enumerate(segments) if len(segment) >= _MIN_SENTENCE_CHARACTERS
    ]
    sample_indices = sample_evenly(
        sentence_indices or [index for index, segment in enumerate(segments) if segment],
        _SAMPLE_SIZE,
    )
    if not any(
        _is_copy(lines[index], segments[index]) for index in sample_indices[:_INITIAL_SAMPLE_SIZE]
    ):
        return None
    copy_count = sum(_is_copy(lines[index], segments[index]) for index in sample_indices)
    if copy_count < _MIN_COPIED_SHARE * len(sample_indices):
        return None
    return Note(
        "source-copied",
        f"About {copy_count / len(sample_indices):.0%} of the sentences are the source text, "
        "untranslated.",
    )


def _is_copy(line: str, source_segment: str) -> bool:
    if line == source_segment:
        return True
    return _normalize_for_comparison(line) == _normalize_for_comparison(source_segment)


def _normalize_for_comparison(text: str) -> str:
    """Reduce `text` to a form that is independent of case, tokenization and Unicode composition."""
    return _NON_ALPHANUMERIC.sub("", unicodedata.normalize("NFC", text)).lower()
