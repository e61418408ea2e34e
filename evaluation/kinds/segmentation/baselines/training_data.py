"""A segmenter's training data: gold files, word lists, running text and parallel text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

from evaluation.baselines.parallel import read_parallel_text
from evaluation.baselines.preprocessing.sentences import Sentences, split_on_spaces, strip_joiners
from evaluation.baselines.preprocessing.tokens import tokenize_sentences
from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.limits import TRAINING_LIMITS
from evaluation.formats.plain import read_lines
from evaluation.kinds.segmentation.answers import is_dissimilar, split_morphs
from evaluation.kinds.segmentation.gold import parse_gold_answers
from evaluation.kinds.segmentation.rows import has_answers, parse_rows

type AnswersByWord = dict[str, list[list[str]]]


@dataclass
class TrainingData:
    answers: AnswersByWord = field(default_factory=dict)
    text: Sentences = field(default_factory=list)  # a listed word is a sentence of its own
    parallel: tuple[Sentences, Sentences] = field(default_factory=lambda: ([], []))

    @classmethod
    def from_corpora(cls, corpora: Sequence[Sequence[File]]) -> Self:
        """In a corpus of two files without answers, the second is the translation."""
        data = cls()
        for files in corpora:
            contents = [read_lines(file, limits=TRAINING_LIMITS) for file in files]
            if len(files) == 2 and not any(map(has_answers, contents)):
                sources, targets = map(_tokenize_lines, read_parallel_text(files))
                data.text += sources
                data.parallel[0].extend(sources)
                data.parallel[1].extend(targets)
                continue
            for file, lines in zip(files, contents, strict=True):
                if has_answers(lines):
                    data._add_gold(lines, file)
                else:
                    data.text += _tokenize_lines(lines)
        if not any(data.text):
            raise InputError("The training data holds no words.")
        return data

    def count_words(self) -> Counter[str]:
        return Counter(chain.from_iterable(self.text))

    def require_answers(self) -> AnswersByWord:
        if not self.answers:
            raise InputError(
                "This baseline learns from gold answers. "
                "Give a file in which each row is a word, a tab, then its morphs."
            )
        return self.answers

    def _add_gold(self, lines: list[str], file: File) -> None:
        rows = parse_rows(lines, file.name)
        answers = parse_gold_answers(rows, file)
        if 2 * sum(
            is_dissimilar(word, word_answers[0]) for word, word_answers in answers.items()
        ) > len(answers):
            raise InputError(f"The second column of {file.name} does not hold the words' morphs.")
        self.text += ([row.word] for row in rows)
        for word, word_answers in answers.items():
            morphs = (list(filter(None, split_morphs(answer))) for answer in word_answers)
            self.answers.setdefault(word, []).extend(filter(None, morphs))


def is_case_significant(words: Iterable[str]) -> bool:
    """Whether capitals are distinct letters, as in Buckwalter's transliteration."""
    has_inner_capital = [word[1:] != word[1:].lower() and not word.isupper() for word in words]
    return 5 * sum(has_inner_capital) > len(has_inner_capital)


def fold_case(word: str, *, cased: bool) -> str:
    """Lowercase `word` unless `cased` is true or its length would change."""
    return word if cased or len(word.lower()) != len(word) else word.lower()


def _tokenize_lines(lines: list[str]) -> Sentences:
    sentences = split_on_spaces(lines)
    if all(len(words) < 2 for words in sentences):  # a word list, whose punctuation is spelling
        return sentences
    return [list(map(strip_joiners, tokens)) for tokens in tokenize_sentences(sentences)]
