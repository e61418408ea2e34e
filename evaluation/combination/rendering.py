"""Conversion of paths to text. Each word and its leading space are copied from an output."""

from collections.abc import Sequence
from itertools import pairwise

from evaluation.arrays import Integers
from evaluation.baselines.tuning import NBest
from evaluation.combination.pool import BEGIN, OutputPool
from evaluation.metrics.tokenizers import Tokenizer

_MIN_LENGTH_RATIO = 0.7  # of a path to its skeleton
_BRACKETS = ("()", "[]", "{}", "（）", "「」", "『』", "《》")
_QUOTES = ('"', "“”„", "«»")


def render_paths(pool: OutputPool, paths: NBest, skeletons: Integers) -> list[str]:
    """Fall back to the skeleton if a path is too short or unbalances brackets or quotes."""
    texts = [pool.texts[row] for row in skeletons]
    words = pool.tokenizer.tokenize_to_words(pool.texts)
    spans = pool.hashed_tokens.spans.tolist()
    for segment, (start, end) in zip(paths.segments, paths.outputs.spans, strict=True):
        skeleton = skeletons[segment]
        if end - start < _MIN_LENGTH_RATIO * len(words[skeleton]):
            continue
        rows = range(segment * pool.system_count, (segment + 1) * pool.system_count)
        bigrams = list(pairwise([BEGIN, *paths.outputs.ids[start:end].tolist()]))
        text_by_bigram: dict[tuple[int, int], str] = {}
        for row in (skeleton, *rows):
            row_bigrams = pairwise(
                pool.hashed_tokens.ids[spans[row][0] : spans[row][1] - 1].tolist()
            )
            spaced_words = _attach_leading_spaces(pool.texts[row], words[row], pool.tokenizer)
            text_by_bigram = dict(zip(row_bigrams, spaced_words, strict=True)) | text_by_bigram
            if all(bigram in text_by_bigram for bigram in bigrams):
                break
        if pool.hashed_tokens.ids[slice(*spans[skeleton])][1:-1].tolist() == [
            word_hash for _, word_hash in bigrams
        ]:
            continue
        text = "".join(text_by_bigram[bigram] for bigram in bigrams).strip()
        if any(
            _count_unpaired_marks(text) == _count_unpaired_marks(pool.texts[row]) for row in rows
        ):
            texts[segment] = text
    return texts


def _attach_leading_spaces(text: str, words: Sequence[str], tokenizer: Tokenizer) -> list[str]:
    if tokenizer.rewrite_segment and "".join(text.split()) != "".join(words):
        text = tokenizer.rewrite_segment(text)  # `text` contains an entity, such as &quot;
    spaced_words, start = [], 0
    for word in words:
        end = text.index(word, start) + len(word)
        spaced_words.append(text[start:end])
        start = end
    return spaced_words


def _count_unpaired_marks(text: str) -> list[int]:
    brackets = [
        text.count(opening) - text.count(closing) for opening, closing in map(tuple, _BRACKETS)
    ]
    return brackets + [sum(map(text.count, quotes)) % 2 for quotes in _QUOTES]
