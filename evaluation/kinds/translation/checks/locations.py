"""Format segment indices as line numbers and ids for a note's message."""

from collections.abc import Sequence

from evaluation.corpus import Source

_MAX_LISTED_LINES = 5


def format_location(index: int, source: Source) -> str:
    line = f"line {index + 1}"
    if document := source.documents[index]:
        return f"{line} (document {document}, segment {source.ids[index]})"
    return line


def format_locations(indices: Sequence[int], source: Source) -> str:
    if len(indices) == 1:
        return format_location(indices[0], source)
    line_numbers = ", ".join(str(index + 1) for index in indices[:_MAX_LISTED_LINES])
    omitted_count = len(indices) - _MAX_LISTED_LINES
    return f"lines {line_numbers}" + (f" and {omitted_count} more" if omitted_count > 0 else "")
