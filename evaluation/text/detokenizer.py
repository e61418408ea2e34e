"""Undo Moses-style tokenization.

sacremoses supplies the escapes and the punctuation classes. Its loop over tokens is replaced by
rules that each make one pass over a batch of lines, in which every token has a space on both sides.
A rule joins tokens by inserting `JOIN_MARKER` on the side to join, so that later rules still match
individual tokens.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache

import regex
from sacremoses import MosesDetokenizer

from evaluation.text.detection import UNSPACED_CHARACTERS
from evaluation.text.language_tags import get_cjk_language, get_primary_language
from evaluation.text.quotes import QuoteJoiner
from evaluation.text.rules import JOIN_MARKER, JoinRule, build_clitic_rules, build_language_rules

_BATCH_SIZE = 2000
_MOSES = MosesDetokenizer()
_SYMBOL = re.compile(r" ([^\w\s]+)(?= )")
_INFIX = re.compile(r" @([-,./])@ ")
_EMOTICON = re.compile(r"[:;]-?[()]")
_HYPHENATED = re.compile(r"-(?<=\w-)\w")
_CLOSING_PUNCTUATION = regex.compile(r"[\p{Pe}…٪،؛؟۔।॥‰°®™²³]+")
_OPENING_PUNCTUATION = regex.compile(r"\p{Ps}(?<![„‚])")
_COMBINING_CHARACTERS = regex.compile(r"[\p{M}\p{Emoji_Modifier}\U000e0020-\U000e007f]+")
_JOINER = regex.compile(r"[\u00ad\u200c\u200d\u2010\u2011\u2060]+")
_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}]+")
_WIDE_PUNCTUATION = "\u3001-\u3003\u3008-\u3011\u3014-\u301b\uff01-\uff0f\uff1a-\uff1f"
_CJK_SPACE = re.compile(
    f" (?:(?<=[{UNSPACED_CHARACTERS}] )(?=[{UNSPACED_CHARACTERS}])"
    f"|(?<=[{_WIDE_PUNCTUATION}] )|(?=[{_WIDE_PUNCTUATION}]))"
)
_CJK_QUOTE_SPACE = re.compile(
    f" (?:(?<=[{UNSPACED_CHARACTERS}] )(?=[“‘…—·•])|(?<=[”’…—·•] )(?=[{UNSPACED_CHARACTERS}…—]))"
)
_EMOJI_END_MARKER = "\x01"
_EMOJI_START_MARKER = "\x02"
_RESERVED_CHARACTER = re.compile(f"[{JOIN_MARKER}{_EMOJI_END_MARKER}{_EMOJI_START_MARKER}]")


def join_tokens(lines: Sequence[str], lang: str) -> list[str]:
    """Detokenize `lines` unconditionally, without detecting whether they are tokenized."""
    language = get_primary_language(lang)
    rules = build_language_rules(language)
    if not any("@-@" in line or _HYPHENATED.search(line) for line in lines):
        rules += build_clitic_rules(language)  # only some tokenizers split every hyphen
    batches = (lines[start : start + _BATCH_SIZE] for start in range(0, len(lines), _BATCH_SIZE))
    return [line for batch in batches for line in _join_batch(batch, rules, lang)]


def _join_batch(lines: Sequence[str], rules: Sequence[JoinRule], lang: str) -> list[str]:
    language = get_primary_language(lang)
    text = " " + " \n ".join(" ".join(line.split()) for line in lines) + " "
    text = _MOSES.unescape_xml(_RESERVED_CHARACTER.sub("", text))
    text = _apply_rules(rules, _INFIX.sub(r"\1", text))
    text = QuoteJoiner(language).mark_quotes(text)
    text = _SYMBOL.sub(_build_symbol_replacer(language), text)
    text = text.replace(f"{_EMOJI_END_MARKER} {_EMOJI_START_MARKER}", "")
    text = text.replace(_EMOJI_END_MARKER, "").replace(_EMOJI_START_MARKER, "")
    text = (
        text.replace(f"{JOIN_MARKER} ", JOIN_MARKER)
        .replace(f" {JOIN_MARKER}", "")
        .replace(JOIN_MARKER, "")
    )
    if get_cjk_language(lang) != "ko" and not text.isascii():
        text = _CJK_SPACE.sub("", text)
    if get_cjk_language(lang) in ("zh", "ja"):
        text = _CJK_QUOTE_SPACE.sub("", text)
    return [line.strip(" ") for line in text.split("\n")]


def _apply_rules(rules: Sequence[JoinRule], text: str) -> str:
    for rule in rules:
        if any(trigger in text for trigger in rule.triggers):
            text = rule.pattern.sub(rule.replacement, text)
    return text


def _build_symbol_replacer(language: str) -> Callable[[re.Match[str]], str]:
    """Return a `re.sub` callback that adds join markers to a symbol token.

    Distinct symbol tokens are few, so the result is cached for each.
    """

    @cache
    def add_join_markers(token: str) -> str:
        if language == "fr" and not token.strip("?!:;"):
            return f" {token}"
        if token in "%\\" or _EMOTICON.fullmatch(token) or regex.fullmatch(r"\p{Sc}+", token):
            return f" {token}"
        if _MOSES.IS_PUNCT.search(token) or _CLOSING_PUNCTUATION.fullmatch(token):
            return f" {JOIN_MARKER}{token}"
        if _MOSES.IS_CURRENCY_SYMBOL.search(token) or _OPENING_PUNCTUATION.fullmatch(token):
            return f" {token}{JOIN_MARKER}"
        if _JOINER.fullmatch(token):
            return f" {JOIN_MARKER}{token}{JOIN_MARKER}"
        if _COMBINING_CHARACTERS.fullmatch(token):
            is_accent = not regex.search(r"[\ufe0f\u20e3\U0001f3fb-\U000e007f]", token)
            return f" {JOIN_MARKER}{token}{JOIN_MARKER if is_accent else _EMOJI_END_MARKER}"
        if _EMOJI.fullmatch(token):
            return f" {_EMOJI_START_MARKER}{token}{_EMOJI_END_MARKER}"
        return f" {token}"

    return lambda match: add_join_markers(match[1])
