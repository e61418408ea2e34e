"""Plain text: one segment per line."""

from collections.abc import Iterable, Iterator

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.archives import extract_single_file
from evaluation.formats.decoding import decode_blocks
from evaluation.formats.limits import MAX_LINE_CHARACTERS, UPLOAD_LIMITS, FileLimits


def read_lines(file: File, *, limits: FileLimits = UPLOAD_LIMITS) -> list[str]:
    """Return the lines of `file`, which may be gzipped or zipped. Blank lines are preserved.

    Pass `limits=TRAINING_LIMITS` for a training corpus.
    """
    return list(iterate_lines(extract_single_file(file, limits=limits), limits=limits))


def decode_text(file: File) -> str:
    return "".join(decode_blocks(file))


def iterate_lines(file: File, *, limits: FileLimits = UPLOAD_LIMITS) -> Iterator[str]:
    """Split at LF and CRLF only: `str.splitlines` would also split inside segments."""
    line_count, partial_line = 0, ""
    for block in decode_blocks(file):
        partial_line += block
        if "\n" in block:
            *lines, partial_line = partial_line.replace("\r\n", "\n").split("\n")
            line_count += len(lines)
            yield from lines
        if line_count + bool(partial_line) > limits.max_lines:
            raise InputError(f"{file.name} has more than the limit of {limits.max_lines:,} lines.")
        if len(partial_line) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"Line {line_count + 1} of {file.name} is longer than the limit of "
                f"{MAX_LINE_CHARACTERS:,} characters."
            )
    if not line_count and "\r" in partial_line.strip():
        raise InputError(f"The lines of {file.name} end in CR alone. Save it with LF or CRLF.")
    if partial_line:
        yield partial_line


def write_lines(lines: Iterable[str]) -> bytes:
    return "".join(line.replace("\n", " ") + "\n" for line in lines).encode()


def strip_trailing_blanks(lines: list[str], min_length: int = 0) -> list[str]:
    """Remove trailing blank lines, but retain at least the first `min_length` lines."""
    end = len(lines)
    while end > min_length and not lines[end - 1].replace("\ufeff", "").strip():
        end -= 1
    return lines[:end]
