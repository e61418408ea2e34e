"""Shared by all steps: sentences as lists of tokens, and the joiner mark between tokens."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain

import regex

type Sentences = list[list[str]]
type TokenRule = Callable[[str], Sequence[str]]  # maps one token to any number of tokens

# Marks the side of a token that had no space, as in OpenNMT: `(￭ sí ￭)`.
JOINER = "￭"
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*")


def split_on_spaces(lines: Iterable[str]) -> Sentences:
    return [line.split() for line in lines]


def rewrite_tokens(sentences: Sentences, rule: TokenRule) -> Sentences:
    """Apply `rule` to every token. It is called once per distinct token."""
    cached_rule = cache(rule)
    return [list(chain.from_iterable(map(cached_rule, tokens))) for tokens in sentences]


def strip_joiners(token: str) -> str:
    return token.strip(JOINER)


def is_word(text: str) -> bool:
    """Unlike `str.isalpha`, this allows the vowel marks of Arabic and Indic scripts."""
    return _LETTERS.fullmatch(text) is not None


def replace_word(token: str, words: Sequence[str]) -> list[str]:
    """Return `words` with the leading and trailing joiners of `token`."""
    tokens = list(words)
    if token.startswith(JOINER):
        tokens[0] = JOINER + tokens[0]
    if token.endswith(JOINER):
        tokens[-1] += JOINER
    return tokens
