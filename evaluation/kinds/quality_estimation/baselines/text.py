"""Sentence pairs as raw lines and as tokens, the input of feature extraction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from evaluation.baselines.preprocessing.sentences import Sentences
from evaluation.kinds.quality_estimation.pairs import SentencePair
from evaluation.metrics.tokenizers import BARE_WORDS


@dataclass(frozen=True)
class TextSide:
    lines: list[str]
    words: Sentences  # lowercased, without punctuation

    @classmethod
    def from_lines(cls, lines: list[str]) -> Self:
        return cls(lines, BARE_WORDS.tokenize_to_words(map(str.lower, lines)))

    def select_sentences(self, indices: Sequence[int]) -> Self:
        return type(self)(
            [self.lines[index] for index in indices], [self.words[index] for index in indices]
        )


type ParallelText = tuple[TextSide, TextSide]  # the sources and their translations


def tokenize_pairs(pairs: Sequence[SentencePair]) -> ParallelText:
    return TextSide.from_lines([pair.source for pair in pairs]), TextSide.from_lines(
        [pair.translation for pair in pairs]
    )


def select_pairs(text: ParallelText, indices: Sequence[int]) -> ParallelText:
    return text[0].select_sentences(indices), text[1].select_sentences(indices)
