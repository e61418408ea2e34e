"""Keys for gold segmentations. The words are public; the morph boundaries are the secret."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from evaluation.corpus import File
from evaluation.exposure.fingerprints import Fragment, OverlapLimits, Secret
from evaluation.exposure.text import list_members
from evaluation.formats.limits import TRAINING_LIMITS
from evaluation.formats.plain import iterate_lines
from evaluation.kinds.segmentation import lattices
from evaluation.kinds.segmentation.answers import MAX_CHARACTERS, split_segment

# SIGMORPHON 2022's Czech training and dev data contain 57% of its test words, and a good system
# segments over 90% of the words exactly.
OVERLAP_LIMITS = OverlapLimits(share=0.8, output_share=0.99)
_CELL_SEPARATOR = re.compile(r'\|\|\||[\t,;"<>]')
_MORPH_SEPARATOR = re.compile(r"[\s@+|/·▁￭#=-]+")


def extract_keys(files: Sequence[File]) -> Iterator[str]:
    for member in list_members(files):
        for line in iterate_lines(member, limits=TRAINING_LIMITS):
            lattice_start = line.find(lattices.PREFIX)
            cells = (
                _CELL_SEPARATOR.split(line)
                if lattice_start < 0
                else lattices.list_paths(line[lattice_start:])
            )
            for cell in cells:
                if len(cell) <= 2 * MAX_CHARACTERS and len(morphs := _split_morphs(cell)) > 1:
                    yield " ".join(morphs)
                    if morphs[0] == "".join(morphs[1:]):  # the word and its morphs in one cell
                        yield " ".join(morphs[1:])


def list_secrets(segments: Iterable[str]) -> Iterator[Secret]:
    for word, answers in map(split_segment, segments):
        word_parts = _split_morphs(word)
        splits = (_split_morphs(answer) for answer in answers)
        keys = [" ".join(morphs) for morphs in splits if len(morphs) > 1 and morphs != word_parts]
        # Frequent words recur in any training data, so no word is distinctive.
        yield Secret(keys, [Fragment(key, 1, False) for key in keys[:1]], False)


def _split_morphs(text: str) -> list[str]:
    return _MORPH_SEPARATOR.sub(" ", unicodedata.normalize("NFC", text).casefold()).split()
