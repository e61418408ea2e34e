"""Compound splitting by the geometric mean of part frequencies (Koehn and Knight, 2003)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, islice
from math import log
from statistics import fmean
from typing import ClassVar, Self

from evaluation.baselines.preprocessing.sentences import (
    Sentences,
    replace_word,
    rewrite_tokens,
    strip_joiners,
)
from evaluation.baselines.preprocessing.word_parts import (
    MAX_WORD_LENGTH,
    MIN_WORD_LENGTH,
    PartStatistics,
)
from evaluation.baselines.recipe import CompoundSettings

type Parts = tuple[str, ...]
type _CountedParts = tuple[tuple[str, float], ...]

_MAX_CANDIDATES = 100
# With at least this fraction of capitalized word types, a corpus is assumed to capitalize nouns.
_MIN_NOUN_FRACTION = 0.4
_WHOLE_WORD_PSEUDOCOUNT = 0.7
_EXTRA_PART_PENALTY = 0.3


@dataclass(frozen=True)
class CompoundSplittingModel:
    """The field names are keys in model files."""

    STORED_KEY: ClassVar[str] = "Splitter"

    counts: dict[str, int]  # by lowercased word
    is_noun: dict[str, bool]  # empty unless the corpus capitalizes nouns
    fillers: list[str]
    min_part: int
    choices: dict[str, list[str]] = field(default_factory=dict)  # splits selected by a lexicon

    @classmethod
    def from_sentences(cls, sentences: Sentences, settings: CompoundSettings | None = None) -> Self:
        """Count the words of the tokenized `sentences`."""
        settings = settings or CompoundSettings()
        counts: Counter[str] = Counter()
        capital_margins: Counter[str] = Counter()
        initial_counts = Counter(tokens[0] for tokens in sentences if tokens)
        for token, count in Counter(chain.from_iterable(sentences)).items():
            if (word := strip_joiners(token)).isalpha():
                counts[word.lower()] += count
                sign = -1 if word.islower() else 1
                capital_margins[word.lower()] += sign * (count - initial_counts[token])
        is_noun = {word: margin > 0 for word, margin in capital_margins.items() if margin}
        if sum(is_noun.values()) < _MIN_NOUN_FRACTION * len(is_noun):
            is_noun = {}
        return cls(dict(counts), is_noun, settings.fillers, settings.min_part)

    def split_compound(self, word: str) -> list[str]:
        """Return the parts, lowercased and without fillers, or `[word]` if it is not split."""
        lowercased = word.lower()
        parts = self.choices.get(lowercased) or self._split_by_frequency(lowercased)
        return list(parts) if len(parts) > 1 else [word]

    def split_sentences(self, sentences: Sentences) -> Sentences:
        def split_token(token: str) -> list[str]:
            word = strip_joiners(token)
            parts = self.split_compound(word) if word.isalpha() else []
            if len(parts) < 2:
                return [token]
            cased_parts = [part.capitalize() if self.is_noun.get(part) else part for part in parts]
            return replace_word(token, cased_parts)

        return rewrite_tokens(sentences, split_token)

    def score_candidates(self, word: str) -> dict[Parts, float]:
        """Score each split of the lowercased `word`. The first candidate is the whole word.

        A score is the log geometric mean of the part counts, minus a penalty per part beyond two.
        """

        @cache
        def list_suffix_splits(start: int) -> list[_CountedParts]:
            head = word[start:]
            count = self._statistics.get_head_count(head) if start else 0
            multipart_splits = list(islice(iterate_multipart_splits(start), _MAX_CANDIDATES))
            return ([((head, count),)] if count else []) + multipart_splits

        def iterate_multipart_splits(start: int) -> Iterator[_CountedParts]:
            for end in range(start + self.min_part, len(word) - self.min_part + 1):
                if suffix_splits := list_suffix_splits(end):
                    modifier, count = self._resolve_modifier(word[start:end])
                    for suffix in suffix_splits if count else ():
                        if len(suffix) > 1 or self._is_valid_head(word, modifier, suffix[0][0]):
                            yield ((modifier, count), *suffix)

        whole_word_count = self.counts.get(word, 0) + _WHOLE_WORD_PSEUDOCOUNT
        scores: dict[Parts, float] = {(word,): log(whole_word_count)}
        for candidate in list_suffix_splits(0) if len(word) <= MAX_WORD_LENGTH else ():
            parts, counts = zip(*candidate, strict=True)
            scores[parts] = fmean(map(log, counts)) - _EXTRA_PART_PENALTY * (len(parts) - 2)
        return scores

    def _split_by_frequency(self, word: str) -> Parts:
        scores = self.score_candidates(word)
        return max(scores, key=scores.__getitem__)

    def _resolve_modifier(self, substring: str) -> tuple[str, float]:
        """Return the word that `substring` represents without any filler, and its count."""
        forms = [substring, *(substring.removesuffix(filler) for filler in self.fillers)]
        valid_forms = [
            form
            for form in forms
            if len(form) >= self.min_part and self._statistics.get_modifier_count(form)
        ]
        if not valid_forms:
            return self._statistics.infer_modifier(substring, has_s_filler="s" in self.fillers)
        best_form = max(valid_forms, key=lambda form: self.counts.get(form, 0))
        return best_form, self._statistics.get_modifier_count(best_form)

    def _is_valid_head(self, word: str, modifier: str, head: str) -> bool:
        """`word` must have the word class of `head`. Only a noun may precede an unseen `head`."""
        if head not in self.counts:
            return len(modifier) >= MIN_WORD_LENGTH and self.is_noun.get(modifier, False)
        return self.is_noun.get(word, True) or not self.is_noun.get(head)

    @cached_property
    def _statistics(self) -> PartStatistics:
        return PartStatistics(self.counts, self.is_noun)
