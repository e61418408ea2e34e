"""Compare the language tags that files declare with those of a test set."""

import re
from functools import lru_cache
from importlib import import_module

from evaluation.direction import Direction

_UNSPECIFIED_TAGS = {"", "any", "und", "mul", "src", "tgt", "trg", "ref", "hyp"}
_SUBTAG_SEPARATOR = re.compile("[-_]")
_CJK_TAGS = {
    "zh": ("zh", "zho", "chi", "cmn", "yue", "wuu", "lzh"),
    "ja": ("ja", "jpn", "jp"),
    "ko": ("ko", "kor"),
}


@lru_cache(maxsize=1024)
def parse_language_tag(tag: str) -> tuple[str, str, str] | None:
    """Return the normalized (language, script, region), or None if `tag` names no language."""
    if tag.lower() in _UNSPECIFIED_TAGS:
        return None
    # Imported lazily: its tables take 0.1 s to load, and identical tags do not need them.
    langcodes = import_module("langcodes")
    if not langcodes.tag_is_valid(tag):
        return None
    parsed = langcodes.Language.get(tag).prefer_macrolanguage()
    language = "no" if parsed.language == "nb" else parsed.language
    return (language, parsed.script or "", parsed.territory or "") if language else None


def get_primary_language(tag: str) -> str:
    """Return the shortest code of the primary language: zh for zh-CN, zho and zh_Hans."""
    code = _SUBTAG_SEPARATOR.split(tag)[0].lower()
    subtags = parse_language_tag(code) if len(code) == 3 else None
    return subtags[0] if subtags else code


def is_compatible_tag(declared: str, expected: str) -> bool:
    """Return False only if both tags are valid and differ in language, script or region."""
    is_unspecified = declared in _UNSPECIFIED_TAGS or expected in _UNSPECIFIED_TAGS
    if is_unspecified or declared.lower() == expected.lower():
        return True
    declared_subtags, expected_subtags = parse_language_tag(declared), parse_language_tag(expected)
    if not declared_subtags or not expected_subtags:
        return True
    return all(
        left == right or not left or not right
        for left, right in zip(declared_subtags, expected_subtags, strict=True)
    )


def is_compatible_direction(source_lang: str, target_lang: str, direction: str) -> bool:
    expected = Direction.from_string(direction)
    return is_compatible_tag(source_lang, expected.source) and is_compatible_tag(
        target_lang, expected.target
    )


def is_exact_direction(source_lang: str, target_lang: str, direction: str) -> bool:
    """Return whether the tags equal those of `direction`, which distinguishes pt from pt_BR."""
    declared = f"{source_lang}-{target_lang}"
    return declared.replace("_", "-").lower() == direction.replace("_", "-").lower()


def get_cjk_language(tag: str) -> str:
    """Return "zh", "ja" or "ko" for any tag of these languages, and "" for other tags."""
    language, *subtags = _SUBTAG_SEPARATOR.split(tag.strip().lower())
    if "latn" in subtags:
        return ""
    return next((name for name, tags in _CJK_TAGS.items() if language in tags), "")
