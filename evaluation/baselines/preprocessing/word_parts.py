"""Which substrings of a word may be the parts of a compound, and the count of each.

Koehn and Knight allow only content words, by part-of-speech tag, and count in a far larger corpus
than a shared task may have. Here capitalization replaces the tags, and character n-gram statistics
validate unseen parts.
"""

from collections import Counter
from collections.abc import Mapping

MAX_WORD_LENGTH = 80  # longer words are not split
MIN_WORD_LENGTH = 4  # except for frequent nouns, such as Amt and Ort
_MIN_SHORT_NOUN_FREQUENCY = 2e-5  # relative to the corpus's word count
# Short or frequent words that are not nouns are mostly affixes and particles: über, lich, gegen.
_MIN_NON_NOUN_MODIFIER_LENGTH = 5
_MIN_NON_NOUN_HEAD_LENGTH = 6
_FUNCTION_WORD_FREQUENCY, _FUNCTION_WORD_COUNT = 2e-4, 20  # a function word exceeds both
_MIN_UNSEEN_MODIFIER_LENGTH = 6
_MIN_UNSEEN_HEAD_LENGTH = 5
_UNSEEN_MODIFIER_PSEUDOCOUNT = 0.4
_UNSEEN_HEAD_PSEUDOCOUNT = 0.3
_NGRAM_LENGTH = 3  # of the character n-grams that test for a plausible word start or end
# The fraction of an n-gram's occurrences that must be word-initial, or word-final.
_MIN_INITIAL_FRACTION, _MIN_FINAL_FRACTION = 0.1, 0.03
_DOMINANCE_RATIO = 4  # one count dominates another from this ratio on


class PartStatistics:
    """A compound is one or more modifiers, then a head. A count of 0 excludes a substring."""

    def __init__(self, counts: Mapping[str, int], is_noun: Mapping[str, bool]) -> None:
        self._counts, self._is_noun, self._total_count = counts, is_noun, sum(counts.values())
        words = [word for word in counts if len(word) <= MAX_WORD_LENGTH]
        self._initial_ngram_counts = Counter(word[:_NGRAM_LENGTH] for word in words)
        self._final_ngram_counts = Counter(word[-_NGRAM_LENGTH:] for word in words)
        self._ngram_counts = Counter(
            word[start : start + _NGRAM_LENGTH]
            for word in words
            for start in range(len(word) - _NGRAM_LENGTH + 1)
        )
        self._suffix_counts: Counter[str] = Counter()
        self._noun_prefix_counts: Counter[str] = Counter()
        self._non_noun_prefix_counts: Counter[str] = Counter()
        for word in words:
            for boundary in range(_NGRAM_LENGTH, len(word) - _NGRAM_LENGTH + 1):
                self._suffix_counts[suffix := word[boundary:]] += 1
                if len(suffix) >= MIN_WORD_LENGTH and suffix in counts:
                    if is_noun.get(word) is False:
                        self._non_noun_prefix_counts[word[:boundary]] += 1
                    elif is_noun.get(word) and is_noun.get(suffix):
                        self._noun_prefix_counts[word[:boundary]] += 1

    def get_head_count(self, substring: str) -> float:
        """Return 0 for a suffix such as chen, which ends words far more often than it is one."""
        count = self._counts.get(substring, 0)
        if self._suffix_counts[substring] >= _DOMINANCE_RATIO * (count + 1):
            return 0
        if count:
            return count if self._is_content_word(substring, _MIN_NON_NOUN_HEAD_LENGTH) else 0
        ngram = substring[:_NGRAM_LENGTH]
        min_count = _MIN_INITIAL_FRACTION * (self._ngram_counts[ngram] + 1)
        is_wordlike = self._initial_ngram_counts[ngram] >= min_count
        is_long_enough = len(substring) >= _MIN_UNSEEN_HEAD_LENGTH
        return _UNSEEN_HEAD_PSEUDOCOUNT if is_wordlike and is_long_enough else 0

    def get_modifier_count(self, substring: str) -> int:
        """Include compounds: a small corpus may have Atomwaffen and Atomkraft, but never Atom."""
        count, compound_count = self._counts.get(substring, 0), self._noun_prefix_counts[substring]
        is_frequent = count > max(
            _FUNCTION_WORD_FREQUENCY * self._total_count, _FUNCTION_WORD_COUNT
        )
        is_particle = is_frequent and self._is_noun.get(substring) is False
        is_content_word = (
            self._is_content_word(substring, _MIN_NON_NOUN_MODIFIER_LENGTH) and not is_particle
        )
        # An adjective such as groß prefixes mostly nouns, while a particle prefixes verbs as well.
        non_noun_count = self._non_noun_prefix_counts[substring]
        is_adjective = count and compound_count > _DOMINANCE_RATIO * (non_noun_count + 1)
        is_modifier = is_adjective or (is_content_word and (count or compound_count > 1))
        return count + compound_count if is_modifier else 0

    def infer_modifier(self, substring: str, *, has_s_filler: bool) -> tuple[str, float]:
        """Return the unseen word that `substring` may represent, and its pseudocount."""
        is_too_short = len(substring) < _MIN_UNSEEN_MODIFIER_LENGTH
        if not self._is_noun or substring in self._counts or is_too_short:
            return substring, 0
        stem = substring.removesuffix("s") if has_s_filler else substring
        final_counts = self._final_ngram_counts
        ngram, stem_ngram = substring[-_NGRAM_LENGTH:], stem[-_NGRAM_LENGTH:]
        if final_counts[stem_ngram] > _DOMINANCE_RATIO * (final_counts[ngram] + 1):
            substring, ngram = stem, stem_ngram  # words end in ung far more often than in ngs
        is_wordlike = final_counts[ngram] >= _MIN_FINAL_FRACTION * (self._ngram_counts[ngram] + 1)
        return substring, _UNSEEN_MODIFIER_PSEUDOCOUNT if is_wordlike else 0

    def _is_content_word(self, word: str, min_non_noun_length: int) -> bool:
        if len(word) < MIN_WORD_LENGTH:
            is_frequent = self._counts.get(word, 0) >= _MIN_SHORT_NOUN_FREQUENCY * self._total_count
            return is_frequent and self._is_noun.get(word, False)
        return len(word) >= min_non_noun_length or self._is_noun.get(word, True)
