"""Punctuation normalization, and restoration of a corpus's own typography."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import regex

from evaluation.baselines.preprocessing.sentences import Sentences, rewrite_tokens
from evaluation.text.entities import ENTITY_PATTERNS

type Typography = Mapping[str, str]  # maps a role, such as "opening", to a corpus's mark for it

_QUOTES = '"«»“”„‟'
_NORMALIZED_MARKS = str.maketrans(
    dict.fromkeys(_QUOTES, '"')
    | dict.fromkeys("‘’‚‛", "'")
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("–―", "—")
    | dict.fromkeys("\u00ad\u200b\ufeff", "")
    | {"…": "..."}
)
_URL = regex.compile(f"({ENTITY_PATTERNS['url']})")
_MARK = regex.compile(
    rf"(?:{ENTITY_PATTERNS['url']})(*SKIP)(*FAIL)"
    rf"|(?P<opening>(?<![^\s(\[¿¡])[{_QUOTES}](?=[^\s.,;)]))"
    rf"|(?P<closing>(?<=[^\s(\[;,=])[{_QUOTES}](?![^\s.,;:!?)\]]))"
    rf"|(?P<quote>[{_QUOTES}])"
    r"|(?P<apostrophe>(?<=\w)['’](?=\w))"
    r"|(?P<ellipsis>…|(?<!\.)\.{3}(?!\.))"
    r"|(?P<dash>[–—―])"
)
_MAY_HAVE_MARK = re.compile(rf"[{_QUOTES}'’…–—―]|\.\.\.")


def normalize_punctuation(sentences: Sentences) -> Sentences:
    """Use NFC and, outside URLs, ASCII quotes, apostrophes and dots and one kind of dash."""
    return rewrite_tokens(sentences, _normalize_token)


def _normalize_token(token: str) -> list[str]:
    if token.isascii():
        return [token]
    substrings = _URL.split(unicodedata.normalize("NFC", token))
    substrings[::2] = [substring.translate(_NORMALIZED_MARKS) for substring in substrings[::2]]
    return "".join(substrings).split()


def learn_typography(lines: Iterable[str]) -> dict[str, str]:
    """Return the most frequent mark in each role."""
    counts = Counter((role, mark[0]) for line in lines for role, mark in _find_marks(line))
    return {role: mark for (role, mark), _ in reversed(counts.most_common())}


def restore_typography(line: str, typography: Typography) -> str:
    substrings, end = [], 0
    for role, mark in _find_marks(line):
        substrings += [line[end : mark.start()], typography.get(role, mark[0])]
        end = mark.end()
    return "".join(substrings) + line[end:]


def _find_marks(line: str) -> Iterator[tuple[str, regex.Match[str]]]:
    if not _MAY_HAVE_MARK.search(line):
        return
    is_open = False
    for mark in _MARK.finditer(line):
        role = str(mark.lastgroup)
        if role == "quote":  # the context is ambiguous, so alternate
            role = "closing" if is_open else "opening"
        if role in ("opening", "closing"):
            is_open = role == "opening"
        yield role, mark
