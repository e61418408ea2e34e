"""Detect probable errors in an output by comparing it with the source, never with a reference."""

from collections.abc import Sequence

from evaluation.corpus import Note, Source
from evaluation.kinds.translation.checks.content import check_copied_source, check_empty_lines
from evaluation.kinds.translation.checks.language import check_language
from evaluation.kinds.translation.checks.order import check_line_order
from evaluation.kinds.translation.checks.repetition import check_repetition
from evaluation.text import subwords


def check_output(segments: Sequence[str], source: Source) -> list[Note]:
    lines = list(segments)
    if subwords.has_sentencepiece_marks(lines):
        lines = subwords.join_sentencepiece(lines)
    lines = subwords.join_bpe(lines)
    notes = [
        check_line_order(lines, source),
        check_copied_source(lines, source) or check_language(lines, source),
        check_empty_lines(lines, source),
        check_repetition(lines, source),
    ]
    return [note for note in notes if note]
