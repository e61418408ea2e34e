"""Prepare text for scoring, and report the steps that changed it."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from importlib import import_module

from evaluation.corpus import CleanupResult
from evaluation.text import subwords
from evaluation.text.detection import is_tokenized, is_untokenized

VERSION = "1"  # increment it whenever the result may change for any input
_SEPARATORS = "\n\r\x0b\x0c\x1c\x1d\x1e\x1f\x85\u2028\u2029"
_SEPARATOR = re.compile(f"[{_SEPARATORS}]")


def normalize_segments(segments: Sequence[str]) -> list[str]:
    return _compose_accents(_replace_separators(list(segments)))


def detokenize_lines(lines: Sequence[str], lang: str) -> list[str]:
    """Clean `lines` as tokenized text, unless they are clearly not tokenized."""
    joined_lines = subwords.join_bpe(subwords.join_sentencepiece(_replace_separators(list(lines))))
    return clean_segments(
        joined_lines, lang, tokenized=not is_untokenized(joined_lines, lang)
    ).segments


def clean_segments(segments: Sequence[str], lang: str, *, tokenized: bool = False) -> CleanupResult:
    """Normalize `segments`, and undo any tokenization declared or detected for the whole file."""
    lines, steps = list(segments), []

    def apply_step(step: str, transform: Callable[[list[str]], list[str]]) -> None:
        nonlocal lines
        if (transformed := transform(lines)) != lines:
            lines = transformed
            steps.append(step)

    apply_step("replaced stray separators and byte-order marks", _replace_separators)
    if subwords.has_sentencepiece_marks(lines):
        apply_step("joined SentencePiece pieces", subwords.join_sentencepiece)
    tokenized = tokenized or is_tokenized(lines, lang)
    if tokenized or subwords.has_bpe_marks(lines):
        apply_step("joined subword-nmt pieces", subwords.join_bpe)
    if tokenized or (steps and is_tokenized(lines, lang)):
        # Imported lazily: sacremoses is slow to import, and most outputs do not need it.
        join_tokens = import_module("evaluation.text.detokenizer").join_tokens
        apply_step("detokenized", lambda lines: join_tokens(lines, lang))
    apply_step("composed accents (Unicode NFC)", _compose_accents)
    return CleanupResult(lines, steps)


def _replace_separators(lines: list[str]) -> list[str]:
    text = "".join(lines)
    if not any(character in text for character in _SEPARATORS + "\ufeff"):
        return lines
    return [_SEPARATOR.sub(" ", line).replace("\ufeff", "") for line in lines]


def _compose_accents(lines: list[str]) -> list[str]:
    return [unicodedata.normalize("NFC", line) for line in lines]
