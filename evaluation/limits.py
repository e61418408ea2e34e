"""The maximum length of a scored segment."""

from collections.abc import Sequence

from evaluation.errors import InputError

MAX_SEGMENT_CHARACTERS = 50_000


def check_lengths(segments: Sequence[str], label: str) -> None:
    """Raise `InputError` if a segment exceeds `MAX_SEGMENT_CHARACTERS`.

    `label` identifies `segments` in the message, such as "run1.txt".
    """
    for segment_number, length in enumerate(map(len, segments), start=1):
        if length > MAX_SEGMENT_CHARACTERS:
            raise InputError(
                f"Segment {segment_number} of {label} has {length:,} characters, "
                f"and the limit is {MAX_SEGMENT_CHARACTERS:,}."
            )
