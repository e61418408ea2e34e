"""Undo subword-nmt (`bibl@@ ioteca`) and SentencePiece (`▁bibl ioteca`)."""

import re
from collections.abc import Sequence

_WORD_START = "\u2581"
_BPE_MARK = re.compile(r"@@(?<=[^\s]@@)(?: |$)")
_BYTE_TOKENS = re.compile(r"(?:<0x[0-9A-F]{2}>)+")


def has_sentencepiece_marks(lines: Sequence[str]) -> bool:
    """Require the mark in most lines: a decoder occasionally emits one in plain text."""
    marked_count = len([line for line in lines if _WORD_START in line])
    return marked_count > 0 and 2 * marked_count > sum(map(bool, lines))


def has_bpe_marks(lines: Sequence[str]) -> bool:
    marked_count = sum(1 for line in lines if "@@" in line and _BPE_MARK.search(line))
    return marked_count > len(lines) / 100


def join_sentencepiece(lines: Sequence[str]) -> list[str]:
    return [_join_pieces(line) if _WORD_START in line else line for line in lines]


def join_bpe(lines: Sequence[str]) -> list[str]:
    return [_BPE_MARK.sub("", line) if "@@" in line else line for line in lines]


def _join_pieces(line: str) -> str:
    text = _BYTE_TOKENS.sub(_decode_bytes, line.replace(" ", ""))
    return " ".join(text.replace(_WORD_START, " ").split())


def _decode_bytes(match: re.Match[str]) -> str:
    """SentencePiece encodes an out-of-vocabulary character as its UTF-8 bytes."""
    data = bytes.fromhex(match[0].replace("<0x", "").replace(">", ""))
    return data.decode(errors="replace").replace("\0", " ")
