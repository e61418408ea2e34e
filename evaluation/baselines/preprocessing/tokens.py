"""Reversible tokenization: joiners mark the token boundaries that had no space.

Heuristic detokenization would break `uno.py`, `Ctrl+F` and `$(ARG1)`. With joiners, the
language model also learns which quotes open and which close.
"""

import re
from functools import partial

import regex

from evaluation.baselines.preprocessing.sentences import (
    JOINER,
    Sentences,
    rewrite_tokens,
    strip_joiners,
)
from evaluation.text.entities import ENTITY_PATTERNS, ENTITY_REGEX

# Scripts without spaces get a token for each character, and no joiner between two of them.
_UNSPACED = "\u3001-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uff01-\uff60"
_LETTER = rf"[^\W{_UNSPACED}]"
_PLACEHOLDER = r"\$\(\w{1,40}\)|%[A-Z][A-Z_]+|%\d|\$\d|&\w{2,6};"
_ENTITIES = "|".join(pattern for kind, pattern in ENTITY_PATTERNS.items() if kind != "number")
_INSIDE_WORD = r"(?<=\d)[.,:](?=\d)|(?<=[lL])·(?=[lL])"
# Catalan, French and Italian keep the apostrophe with the short word before it: l'￭ home.
_ELISION = r"(?i:[cdjlmnst]|qu|un|(?:d|n|s|qu)?[aeu]ll)['’](?![sS]\b)(?=[\w«“\"$%])"
_CLITIC = rf"(?<=\p{{L}})['’]\p{{L}}{{1,2}}(?!{_LETTER})"


def _compile_token_pattern(inside_word: str) -> regex.Pattern[str]:
    word = rf"{_LETTER}+(?:(?:{inside_word}){_LETTER}+)*"
    return regex.compile(
        rf"(?P<word>{_ENTITIES}|{_PLACEHOLDER})|{_ELISION}|{_CLITIC}"
        rf"|(?P<word>{word})|\.{{2,}}|[^\w\s]\p{{M}}*|\S"
    )


# Keyed by `split_hyphens`.
_TOKEN_PATTERNS = {
    True: _compile_token_pattern(_INSIDE_WORD),
    False: _compile_token_pattern(_INSIDE_WORD + "|-"),
}
_OPENING_MARKS = frozenset("([{¿¡«“„‘")
_BOTH_UNSPACED = re.compile(f"[{_UNSPACED}]{{2}}")
_REDUNDANT_SPACE = re.compile(f"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])")
_UNSPACED_LETTER = re.compile(f"[{_UNSPACED}]")


def tokenize_sentences(sentences: Sentences, *, split_hyphens: bool = True) -> Sentences:
    """Split punctuation from words. URLs, hashtags, mentions and numbers are not split."""
    return rewrite_tokens(sentences, partial(_split_chunk, _TOKEN_PATTERNS[split_hyphens]))


def detokenize_sentence(tokens: list[str]) -> str:
    """Invert `tokenize_sentences`, and rejoin morphs."""
    line = " ".join(tokens).replace(f" {JOINER}", JOINER).replace(f"{JOINER} ", JOINER)
    line = line.replace(JOINER, "")
    return _REDUNDANT_SPACE.sub("", line) if _UNSPACED_LETTER.search(line) else line


def is_entity(token: str) -> bool:
    """Whether `token` is a URL, address, hashtag, mention, emoji or number."""
    return ENTITY_REGEX.fullmatch(strip_joiners(token)) is not None


def _split_chunk(pattern: regex.Pattern[str], chunk: str) -> list[str]:
    if chunk.isalpha() and not _UNSPACED_LETTER.search(chunk):
        return [chunk]
    matches = list(pattern.finditer(chunk.replace(JOINER, "■")))
    tokens = [match[0] for match in matches]
    is_word = [match["word"] is not None for match in matches]
    # Attach joiners to the tokens around the first word, so that its token is context-independent.
    is_head = is_word if any(is_word) else [token not in _OPENING_MARKS for token in tokens]
    head_index = is_head.index(True) if any(is_head) else 0
    for index in range(1, len(tokens)):
        previous, current = matches[index - 1][0], matches[index][0]
        if _BOTH_UNSPACED.fullmatch(previous + current):
            continue
        if index <= head_index or (is_word[index] and not is_word[index - 1]):
            tokens[index - 1] += JOINER
        else:
            tokens[index] = JOINER + tokens[index]
    return tokens
