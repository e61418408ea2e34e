"""Entities that a translation copies unchanged, such as URLs and numbers."""

import regex

_EMOJI = r"(?:(?![©®™])\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*)"
_CJK = r"\p{Han}\u3000-\u30ff\uff00-\uffef"
ENTITY_PATTERNS = {
    "url": rf"(?<![A-Za-z])(?i:https?://|www\.)[^\s<>\"«»“”{_CJK}]*[^\W{_CJK}][/=#-]?",
    "email": r"(?<![\w.+-])[A-Za-z0-9_.+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63})+",
    "mention": r"(?<![A-Za-z0-9_@])@[A-Za-z0-9_]+(?:@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+)?",
    "hashtag": r"(?<![A-Za-z0-9_&#])#[\d_]*\p{L}\w*",
    "emoji": rf"\p{{Regional_Indicator}}{{2}}|[#*0-9]\ufe0f?\u20e3|{_EMOJI}(?:\u200d{_EMOJI})*",
    "number": r"\d+(?:[.,:]\d+)*",
}

# `match.lastgroup` is the entity's kind. A number inside a URL is part of the URL.
ENTITY_REGEX = regex.compile(
    "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in ENTITY_PATTERNS.items())
)


def find_entities(text: str) -> list[tuple[str, str]]:
    """Return (kind, text) for each entity in `text`, from left to right."""
    return [(str(match.lastgroup), match[0]) for match in ENTITY_REGEX.finditer(text)]
