"""A segment is a word and its answers, joined by tabs.

An answer is one segmentation: morphs joined by " @@", as in SIGMORPHON 2022, or by spaces.
An output has one answer per word; gold may have several.
"""

from collections.abc import Iterable

from rapidfuzz.distance import Indel

MORPH_SEPARATOR = " @@"
MAX_CHARACTERS = 1000  # of a word or an answer
MAX_MORPHS = 64  # distinct morphs in an answer
MAX_ANSWERS = 100  # for one word in one gold file
_MIN_SIMILARITY = 0.6


def split_morphs(answer: str) -> list[str]:
    """An empty answer or an extra separator gives an empty morph, which SIGMORPHON counts."""
    return answer.replace(MORPH_SEPARATOR, " ").split(" ")


def join_morphs(morphs: Iterable[str]) -> str:
    return MORPH_SEPARATOR.join(morphs)


def make_segment(word: str, answers: Iterable[str]) -> str:
    return "\t".join((word, *answers))


def split_segment(segment: str) -> tuple[str, list[str]]:
    word, *answers = segment.split("\t")
    return word, answers or [word]


def is_dissimilar(word: str, answer: str) -> bool:
    """Whether `answer` differs from `word` by more than canonical morphs would."""
    word, concatenated = word.lower(), "".join(split_morphs(answer)).lower()
    return (
        word != concatenated and Indel.normalized_similarity(word, concatenated) < _MIN_SIMILARITY
    )
