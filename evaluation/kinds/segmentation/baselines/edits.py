"""Encode an answer as edits to its word, so that a tagger can learn canonical morphs.

Each character gets an edit: keep it or drop it, then append text. A space in that text is a
boundary. So luces -> "luz es" keeps l and u, turns c into "z ", and keeps e and s.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz.distance import Levenshtein

KEEP, DROP = "+", "-"
WORD_START = "\n"  # a sentinel before each word, to which text can be appended


def find_edits(word: str, morphs: Sequence[str]) -> list[str]:
    """Return one edit for `WORD_START`, and one for each character of `word`."""
    target = "".join(morphs)
    morph_ends = set(accumulate(map(len, morphs[:-1])))
    separators = [" " * (index + 1 in morph_ends) for index in range(len(target))]
    edits = [KEEP] + [DROP] * len(word)
    for operation, start, end, target_start, target_end in Levenshtein.opcodes(
        word, target
    ).as_list():
        if operation == "equal":
            edits[start + 1 : end + 1] = [
                KEEP + separator for separator in separators[target_start:target_end]
            ]
        else:
            edits[end] += "".join(
                target[index] + separators[index] for index in range(target_start, target_end)
            )
    return edits


def apply_edits(word: str, edits: Sequence[str]) -> list[str]:
    pairs = zip(WORD_START + word, edits, strict=True)
    return "".join(character * (edit[0] == KEEP) + edit[1:] for character, edit in pairs).split()


def find_surface_morphs(word: str, morphs: Sequence[str]) -> list[str]:
    """Split `word` at the boundaries of its canonical `morphs`: "luc" and "es"."""
    boundaries = {index for index, edit in enumerate(find_edits(word, morphs)) if " " in edit}
    return [word[start:end] for start, end in pairwise(sorted({0, *boundaries, len(word)}))]
