"""Classify a whole file as tokenized or plain text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from evaluation.text.language_tags import get_cjk_language
from evaluation.text.sampling import sample_evenly

# Han and kana, which are written without spaces between words.
UNSPACED_CHARACTERS = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
_MIN_OCCURRENCES = 3
_SPACED_SHARE = 0.6  # near 0 for plain outputs and near 1 for tokenized ones
_SEGMENTED_SHARE = 0.2  # a Chinese or Japanese word has about two characters
_PLAIN_SHARE = 0.05
_SAMPLED_LINES = 500
_SAMPLED_CHARACTERS = 4000
_ATTACHED_COMMA = re.compile(r",(?<=[^\s\d],)|,(?<=\d,)(?!\d)")
_ESCAPE_TOKEN = re.compile(r" (?:&apos;|&quot;|@-@) ")
# Slow to compile, so it is compiled on first use.
_ADJACENT_CHARACTERS = f"[{UNSPACED_CHARACTERS}]( ?)(?=[{UNSPACED_CHARACTERS}])"


class _SpacingCounts(NamedTuple):
    """Counts of spaced and unspaced occurrences of one context where tokenizers add a space."""

    spaced_count: int
    attached_count: int
    tokenized_threshold: float

    def exceeds_share(self, share: float) -> bool:
        return self.spaced_count > share * (self.spaced_count + self.attached_count)


def is_tokenized(lines: Sequence[str], lang: str) -> bool:
    return any(
        counts.spaced_count >= _MIN_OCCURRENCES and counts.exceeds_share(counts.tokenized_threshold)
        for counts in _count_spacing(lines, lang)
    )


def is_untokenized(lines: Sequence[str], lang: str) -> bool:
    """Not the negation of `is_tokenized`: both are false for a short or mixed text."""
    all_counts = _count_spacing(lines, lang)
    attached_count = sum(counts.attached_count for counts in all_counts)
    return attached_count >= _MIN_OCCURRENCES and not any(
        counts.exceeds_share(_PLAIN_SHARE) for counts in all_counts
    )


def _count_spacing(lines: Sequence[str], lang: str) -> list[_SpacingCounts]:
    text = "\n".join(map(str.rstrip, sample_evenly(lines, _SAMPLED_LINES))) + "\n"
    if get_cjk_language(lang) in ("zh", "ja"):
        gaps = re.findall(_ADJACENT_CHARACTERS, text[:_SAMPLED_CHARACTERS])
        spaced_count = text.count(" ，")  # Moses separates this comma, but neither words nor 。
        return [
            _SpacingCounts(gaps.count(" "), gaps.count(""), _SEGMENTED_SHARE),
            _SpacingCounts(spaced_count, text.count("，") - spaced_count, _SPACED_SHARE),
        ]
    spaced_period_count = text.count(" .\n")
    spaced_count = text.count(" , ") + spaced_period_count
    if spaced_count:
        spaced_count += len(_ESCAPE_TOKEN.findall(text))
    attached_period_count = text.count(".\n") - spaced_period_count - text.count("..\n")
    attached_count = len(_ATTACHED_COMMA.findall(text)) + attached_period_count
    return [_SpacingCounts(spaced_count, attached_count, _SPACED_SHARE)]
