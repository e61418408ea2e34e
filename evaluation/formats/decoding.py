"""Decode bytes in blocks: one emoji would quadruple the memory of a whole-file string."""

from collections.abc import Iterator

import webencodings

from evaluation.corpus import File
from evaluation.errors import InputError

_BLOCK_BYTES = 2**16
# (offset, signature) of unsupported formats. Used only to choose the error message.
_UNSUPPORTED_SIGNATURES = {
    "a tar archive": (257, b"ustar"),
    "a 7z archive": (0, b"7z\xbc\xaf"),
    "a RAR archive": (0, b"Rar!\x1a"),
    "a bzip2 file": (4, b"1AY&SY"),
    "an xz file": (0, b"\xfd7zXZ"),
    "a Zstandard file": (0, b"\x28\xb5\x2f\xfd"),
    "an office document": (0, b"\xd0\xcf\x11\xe0"),
    "a PDF document": (0, b"%PDF-"),
}


def decode_blocks(file: File) -> Iterator[str]:
    """Yield the decoded text of `file`, which must already be extracted from any archive."""
    starts = range(0, len(file.data), _BLOCK_BYTES)
    chunks = (file.data[start : start + _BLOCK_BYTES] for start in starts)
    line_number = 1
    try:
        for block in webencodings.iter_decode(chunks, "utf-8", errors="strict")[0]:
            if "\0" in block:
                raise _build_decoding_error(
                    file, line_number + block.count("\n", 0, block.index("\0"))
                )
            line_number += block.count("\n")
            yield block
    except UnicodeDecodeError as error:
        line_number += error.object[: error.start].decode(error.encoding).count("\n")
        raise _build_decoding_error(file, line_number) from None


def _build_decoding_error(file: File, line_number: int) -> InputError:
    for label, (offset, signature) in _UNSUPPORTED_SIGNATURES.items():
        if file.data.startswith(signature, offset):
            return InputError(
                f"{file.name} is {label}, which cannot be read. "
                "Send UTF-8 text, as it is or in a zip or gzip file."
            )
    return InputError(
        f"{file.name} is not UTF-8 text: line {line_number} is the first that cannot be read. "
        "Save it as plain text in UTF-8."
    )
