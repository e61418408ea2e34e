"""One pass over code points that finds the tokens of all of sacreBLEU's rule-based tokenizers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Integers
from evaluation.kernels import kernel, subroutine
from evaluation.tokens import Tokens, build_consecutive_spans

# Character categories, which determine token boundaries.
LETTER = 0
DIGIT = 1
SPACE = 2
ISOLATED = 3  # always a token
SEPARATOR = 4  # a period or comma: a token, except inside a number
DASH = 5  # a token after a digit
AFFIX = 6  # a token at the end of a word, or else at its start

# Indexed by code point. Code points from TABLE_SIZE upwards use the last entry.
CategoryTable = NDArray[np.uint8]
TABLE_SIZE = 0x10000
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def split_ids(segments: Sequence[str], categories: CategoryTable, *, is_padded: bool) -> Tokens:
    """Tokenize `segments`. A token's id is a 64-bit hash of its text, so there is no vocabulary.

    Unless `is_padded`, a segment boundary counts as a digit for an adjacent `SEPARATOR`.
    """
    return _split_segments(segments, categories, is_padded, np.empty((0, 2), np.int64))


def split_words(
    segments: Sequence[str], categories: CategoryTable, *, is_padded: bool
) -> list[list[str]]:
    """Return the text of the tokens that `split_ids` finds."""
    text = "".join(segments)
    character_spans = np.empty((len(text), 2), np.int64)
    tokens = _split_segments(segments, categories, is_padded, character_spans)
    starts, ends = character_spans[: len(tokens.ids)].T.tolist()
    words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    return [words[start:end] for start, end in tokens.spans.tolist()]


def _split_segments(
    segments: Sequence[str], categories: CategoryTable, is_padded: bool, character_spans: Integers
) -> Tokens:
    text = np.frombuffer("".join(segments).encode("utf-32-le", "surrogatepass"), np.uint32)
    spans = build_consecutive_spans(list(map(len, segments)))
    ids = np.empty(len(text), np.int64)
    ids.resize(
        _scan_tokens(text, spans, categories, SPACE if is_padded else DIGIT, ids, character_spans),
        refcheck=False,
    )
    return Tokens(ids, spans)


@subroutine
def _get_category(categories: CategoryTable, code_point: np.uint32) -> int:
    return categories[code_point if code_point < TABLE_SIZE else TABLE_SIZE - 1]


@kernel
def _scan_tokens(
    text: NDArray[np.uint32],
    spans: Integers,
    categories: CategoryTable,
    boundary_category: int,
    ids: Integers,
    character_spans: Integers,
) -> int:
    """Fill `ids`, and `character_spans` unless it is empty. Return the token count.

    `spans` is converted in place from character offsets to token offsets.
    """
    token_count = 0
    for segment_index in range(len(spans)):
        start, end = spans[segment_index, 0], spans[segment_index, 1]
        spans[segment_index, 0] = token_count
        previous_category, is_in_token, token_hash = boundary_category, False, np.uint64(0)
        for index in range(start, end):
            category = _get_category(categories, text[index])
            is_isolated = category == ISOLATED
            if category > ISOLATED:
                next_category = (
                    _get_category(categories, text[index + 1])
                    if index + 1 < end
                    else boundary_category
                )
                if category == SEPARATOR:
                    is_isolated = previous_category != DIGIT or next_category != DIGIT
                    # sacreBLEU's patterns consume two characters, so in a sequence of separators
                    # every second one is matched without its preceding character.
                    category = (
                        DIGIT
                        if previous_category != DIGIT and next_category == SEPARATOR
                        else LETTER
                    )
                elif category == DASH:
                    is_isolated = index > start and previous_category == DIGIT
                elif previous_category == SPACE and next_category != SPACE:
                    last_index = index
                    while (
                        last_index + 1 < end
                        and _get_category(categories, text[last_index + 1]) != SPACE
                    ):
                        last_index += 1
                    is_isolated = _get_category(categories, text[last_index]) != AFFIX
                else:
                    is_isolated = next_category == SPACE
            previous_category = category
            if category == SPACE:
                is_in_token = False
                continue
            if is_isolated or not is_in_token:
                token_hash = _HASH_MULTIPLIER
                token_count += 1
                if len(character_spans):
                    character_spans[token_count - 1, 0] = index
            token_hash = (token_hash ^ np.uint64(text[index])) * _HASH_MULTIPLIER
            token_hash ^= token_hash >> np.uint64(29)
            ids[token_count - 1] = np.int64(token_hash)
            if len(character_spans):
                character_spans[token_count - 1, 1] = index + 1
            is_in_token = not is_isolated
        spans[segment_index, 1] = token_count
    return token_count
