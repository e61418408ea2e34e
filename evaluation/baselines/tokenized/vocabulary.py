"""The mapping between words and integer ids."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import Self

import numpy as np

from evaluation.arrays import Integers
from evaluation.errors import InputError
from evaluation.tokens import Tokens

type Sentences = Sequence[Sequence[str]]
type Bitext = tuple[Sentences, Sentences]

# Reserved ids map to no word, so a literal "<s>" in a text is an ordinary word.
UNKNOWN, BEGIN, END = range(3)
RESERVED_ID_COUNT = 3


def require_parallel(sources: Sentences, targets: Sentences) -> None:
    if len(sources) != len(targets):
        raise InputError(
            f"A corpus has {len(sources):,} source lines and {len(targets):,} target lines."
        )


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        """Assign ids to the distinct `words` in order of first occurrence."""
        self.words = list(dict.fromkeys(words))
        self.ids = {word: word_id for word_id, word in enumerate(self.words, RESERVED_ID_COUNT)}

    @classmethod
    def from_texts(cls, *texts: Sentences) -> Self:
        return cls(chain.from_iterable(chain.from_iterable(texts)))

    def __len__(self) -> int:
        """Return the number of ids, including the reserved ones."""
        return RESERVED_ID_COUNT + len(self.words)

    def __getitem__(self, word_id: int) -> str:
        return self.words[word_id - RESERVED_ID_COUNT]

    def get_ids(self, words: Iterable[str]) -> Integers:
        return np.fromiter(map(self.ids.get, words, repeat(UNKNOWN)), np.int64)

    def encode_sentences(self, sentences: Sentences) -> Tokens:
        ids = self.get_ids(chain.from_iterable(sentences))
        return Tokens.from_lengths(ids, [len(sentence) for sentence in sentences])

    def translate_ids(self, forms: Iterable[str]) -> Integers:
        """Return a map from another vocabulary's ids to these; `forms` has one entry per word."""
        return np.concatenate((np.arange(RESERVED_ID_COUNT), self.get_ids(forms)))
