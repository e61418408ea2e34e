"""Truecasing, which gives sentence-initial words their usual case, and recasing, its inverse."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import ClassVar, NamedTuple, Self

import regex

from evaluation.baselines.preprocessing.sentences import (
    JOINER,
    Sentences,
    rewrite_tokens,
    strip_joiners,
)
from evaluation.baselines.preprocessing.tokens import is_entity

_TOKEN_PARTS = regex.compile(r"([^\w@#%$&]*)([\p{L}\p{M}·]*)(.*)", regex.DOTALL)
_SENTENCE_END = regex.compile(r"(?:(?<!\.)\.|[!?؟。！？])[\"'»”’)\]]*$")
_BEFORE_FIRST_WORD = regex.compile(rf"(?:(?![,;:])[\p{{P}}{JOINER}])+")
_ABBREVIATION = regex.compile(rf"(?<!\w)(\p{{L}}+|\d+)(?: ?{JOINER}| )?\. (\p{{L}})")


class _ParsedToken(NamedTuple):
    prefix: str
    word: str  # empty in punctuation, numbers, URLs and names such as A1
    suffix: str
    is_transparent: bool  # may precede a sentence's first word, like ¿ ¡ « a dash or a mention
    is_sentence_end: bool


@dataclass(frozen=True)
class Truecaser:
    """The field names are keys in model files."""

    STORED_KEY: ClassVar[str] = "Truecaser"

    forms: dict[str, list[str]]  # a lowercased word's cased forms, most frequent first
    abbreviations: list[str]  # words whose full stop ends no sentence

    @classmethod
    def from_sentences(cls, sentences: Sentences) -> Self:
        abbreviations = _find_abbreviations(sentences)
        initial_counts = Counter(
            tokens[index]
            for tokens in sentences
            for index in _find_initial_words(tokens, abbreviations)
        )
        counts: Counter[str] = Counter()
        for token, count in Counter(chain.from_iterable(sentences)).items():
            counts[_parse_token(token).word] += count - initial_counts[token]
        del counts[""]
        forms: dict[str, list[str]] = {}
        for word, _ in counts.most_common():
            forms.setdefault(word.lower(), []).append(word)
        return cls(forms, sorted(abbreviations))

    def truecase_sentences(self, sentences: Sentences) -> Sentences:
        """A non-initial word changes only if its cased form is not in `forms`."""
        abbreviations = set(self.abbreviations)
        truecased = rewrite_tokens(
            sentences, lambda token: [self._truecase_token(token, is_initial=False)]
        )
        for tokens in truecased:
            for index in _find_initial_words(tokens, abbreviations):
                tokens[index] = self._truecase_token(tokens[index], is_initial=True)
        return truecased

    def _truecase_token(self, token: str, *, is_initial: bool) -> str:
        prefix, word, suffix, *_ = _parse_token(token)
        forms = self.forms.get(word.lower())
        if forms is None or (word in forms and not (is_initial and word.istitle())):
            return token
        best_form = next((form for form in forms if form in (word, word.lower())), forms[0])
        return prefix + best_form + suffix


def recase_tokens(tokens: list[str], abbreviations: Collection[str] = ()) -> list[str]:
    """Capitalize the first word of each sentence, unless it contains a capital, like iPad."""
    tokens = list(tokens)
    for index in _find_initial_words(tokens, abbreviations):
        prefix, word, suffix, *_ = _parse_token(tokens[index])
        if word.islower():
            tokens[index] = prefix + word.capitalize() + suffix
    return tokens


def starts_in_lowercase(tokens: list[str]) -> bool:
    words = (_parse_token(tokens[index]).word for index in _find_initial_words(tokens, ()))
    return next(words, "").islower()


def _find_initial_words(tokens: list[str], abbreviations: Collection[str]) -> Iterator[int]:
    is_initial = True
    parsed_tokens = map(_parse_token, tokens)
    for index, (_, word, _, is_transparent, is_sentence_end) in enumerate(parsed_tokens):
        if is_initial and word:
            yield index
        if is_sentence_end:
            preceding_word = tokens[index].strip(JOINER + ".") or strip_joiners(tokens[index - 1])
            is_initial = (
                "." not in tokens[index]
                or _get_abbreviation_key(preceding_word) not in abbreviations
            )
        elif not is_transparent:
            is_initial = False


@lru_cache(maxsize=2**18)
def _parse_token(token: str) -> _ParsedToken:
    if token.isalpha():
        return _ParsedToken("", token, "", False, False)
    if is_entity(token):
        return _ParsedToken(token, "", "", not token[0].isdigit(), False)
    is_sentence_end = _SENTENCE_END.search(token) is not None
    prefix, word, suffix = _TOKEN_PARTS.findall(token)[0]
    if not word or suffix[:1].isalnum() or suffix.startswith(("_", "://")):
        is_transparent = _BEFORE_FIRST_WORD.fullmatch(token) is not None
        return _ParsedToken(token, "", "", is_transparent, is_sentence_end)
    return _ParsedToken(prefix, word, suffix, False, is_sentence_end)


def _find_abbreviations(sentences: Sentences) -> set[str]:
    """Find words whose full stop is followed more often by lowercase than by a capital."""
    votes: Counter[str] = Counter()
    for line in map(" ".join, sentences):
        if ". " in line:
            for word, next_letter in _ABBREVIATION.findall(line, overlapped=True):
                votes[_get_abbreviation_key(word)] += 1 if next_letter.islower() else -1
    return set(+votes)


def _get_abbreviation_key(word: str) -> str:
    """All numbers count as one abbreviation: Basque and German write "3." for third."""
    return "0" if word.isdigit() else word
