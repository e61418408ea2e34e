"""Find test segments that also occur in training text."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

import regex

_IGNORED = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
# Characters of scripts without spaces count as words.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\p{L}[\p{L}\p{M}]*")
_MIN_WORD_COUNT = 4  # shorter lines, such as "Thank you.", recur coincidentally


def find_overlapping_lines(training_lines: Iterable[str], test_lines: Sequence[str]) -> list[int]:
    """Return the indices of the `test_lines` that occur in `training_lines`.

    Case, spacing and punctuation are ignored.
    """
    indices = defaultdict(list)
    for index, line in enumerate(test_lines):
        if len(_WORD.findall(line)) >= _MIN_WORD_COUNT:
            indices[_normalize_line(line)].append(index)
    return sorted(
        index for line in training_lines for index in indices.pop(_normalize_line(line), ())
    )


def _normalize_line(line: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKC", line).casefold())
