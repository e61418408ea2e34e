"""The tokens that each metric counts: the same as sacreBLEU's, for many segments per call."""

import re
import string
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from evaluation.metrics import splitting
from evaluation.metrics.splitting import (
    AFFIX,
    DASH,
    DIGIT,
    ISOLATED,
    LETTER,
    SEPARATOR,
    SPACE,
    CategoryTable,
)
from evaluation.text.language_tags import get_cjk_language
from evaluation.tokens import Tokens

_WHITESPACE = "".join(filter(str.isspace, map(chr, range(0x3001))))
_SYMBOLS = "".join(sorted(set(string.punctuation) - set("'-.,")))
_PUNCTUATION = string.punctuation + "¡¿«»‐‑–—‘’‚“”„…、。「」『』《》！（），：；？،؟।"
_POSSESSIVE = re.compile(f"'s(?=[ {re.escape(_SYMBOLS)}]|$)")
_ENTITIES = (("&quot;", '"'), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"))

# Inclusive code point ranges, as sacreBLEU applies them: its Chinese set includes general
# punctuation and excludes the ideographs past U+FFFF.
_CHINESE_RANGES = (
    "2001-2A6D 2E80-2FDF 2FF0-303F 3100-312F 31A0-31EF 3200-4DB5 4E00-9FBB F900-FA2D FA30-FA6A "
    "FA70-FAD9 FE10-FE1F FE30-FE4F FF00-FFEF"
)
_TERCOM_ASIAN_RANGES = (
    "2E80-2EFF 3001-3002 3008-3011 3014-301F 30FB-30FB 31C0-31EF 3200-4DBF 4E00-9FFF F900-FAFF "
    "FE30-FE4F FF01-FF02 FF08-FF09 FF0C-FF0C FF0E-FF0E FF1A-FF1B FF1F-FF1F FF61-FF65"
)


@dataclass(frozen=True, eq=False)
class Tokenizer:
    signature: str  # its fields in a metric's signature, such as "tok:13a"
    categories: CategoryTable
    rewrite_segment: Callable[[str], str] | None = None
    is_padded: bool = True

    def tokenize_to_ids(self, segments: Iterable[str]) -> Tokens:
        return splitting.split_ids(
            self._rewrite_segments(segments), self.categories, is_padded=self.is_padded
        )

    def tokenize_to_words(self, segments: Iterable[str]) -> list[list[str]]:
        return splitting.split_words(
            self._rewrite_segments(segments), self.categories, is_padded=self.is_padded
        )

    def _rewrite_segments(self, segments: Iterable[str]) -> Sequence[str]:
        return list(map(self.rewrite_segment, segments) if self.rewrite_segment else segments)


def _build_category_table(
    characters_by_category: dict[int, str], isolated_ranges: str = "", default: int = LETTER
) -> CategoryTable:
    categories = np.full(splitting.TABLE_SIZE, default, np.uint8)
    for first, last in (span.split("-") for span in isolated_ranges.split()):
        categories[int(first, 16) : int(last, 16) + 1] = ISOLATED
    for category, characters in (*characters_by_category.items(), (SPACE, _WHITESPACE)):
        categories[list(map(ord, characters))] = category
    return categories


def _unescape_entities(segment: str) -> str:
    if "&" in segment:
        for entity, character in _ENTITIES:
            segment = segment.replace(entity, character)
    return segment


def _rewrite_13a(segment: str) -> str:
    return _unescape_entities(segment.rstrip().replace("<skipped>", "").replace("-\n", ""))


def _rewrite_tercom(segment: str) -> str:
    single_line = segment.rstrip().replace("\n-", "").replace("\n", " ")
    return _POSSESSIVE.sub(" 's", _unescape_entities(single_line))


_WESTERN_CATEGORIES = {ISOLATED: _SYMBOLS, DIGIT: string.digits, SEPARATOR: ".,", DASH: "-"}

CHARACTERS = Tokenizer("tok:char", _build_category_table({}, default=ISOLATED))
CHRF_WORDS = Tokenizer("tok:chrf++", _build_category_table({AFFIX: string.punctuation}))
MTEVAL = Tokenizer("tok:13a", _build_category_table(_WESTERN_CATEGORIES), _rewrite_13a)
CHINESE = Tokenizer(
    "tok:zh",
    _build_category_table(_WESTERN_CATEGORIES, _CHINESE_RANGES),
    str.strip,
    is_padded=False,
)
TERCOM = Tokenizer("tok:tercom|norm:no|punct:yes|asian:no", _build_category_table({}))
TERCOM_ASIAN = Tokenizer(
    "tok:tercom|norm:yes|punct:yes|asian:yes",
    _build_category_table(_WESTERN_CATEGORIES, _TERCOM_ASIAN_RANGES),
    _rewrite_tercom,
)
# Not used by a metric. Drops punctuation, and splits scripts without spaces into characters.
BARE_WORDS = Tokenizer(
    "tok:bare", _build_category_table({SPACE: _PUNCTUATION}, "0E00-0EFF 3040-9FFF")
)


def get_bleu_tokenizer(lang: str) -> Tokenizer:
    language = get_cjk_language(lang)
    if language in ("ja", "ko"):
        return _load_mecab_tokenizer(language)
    return CHINESE if language == "zh" else MTEVAL


def get_ter_tokenizer(lang: str) -> Tokenizer:
    return TERCOM_ASIAN if get_cjk_language(lang) in ("zh", "ja") else TERCOM


def get_character_tokenizer(lang: str) -> Tokenizer:
    return CHARACTERS


def get_chrf_word_tokenizer(lang: str) -> Tokenizer:
    return CHRF_WORDS


@cache
def _load_mecab_tokenizer(language: str) -> Tokenizer:
    from sacrebleu import BLEU  # slow to import, and only MeCab languages need it

    tokenizer = BLEU(trg_lang=language).tokenizer
    # MeCab rejects unpaired surrogates.
    return Tokenizer(
        f"tok:{tokenizer.signature()}",
        TERCOM.categories,
        lambda segment: tokenizer(segment.encode(errors="replace").decode()),
    )
