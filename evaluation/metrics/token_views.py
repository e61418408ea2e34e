"""A tokenizer combined with a case setting."""

from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.metrics.tokenizers import TERCOM_ASIAN, Tokenizer
from evaluation.tokens import Tokens


@dataclass(frozen=True)
class TokenView:
    """One conversion from text to tokens. Metrics with equal views share the tokenization."""

    tokenizer: Tokenizer
    is_cased: bool

    def tokenize_outputs(self, segments: Sequence[str]) -> Tokens:
        return self.tokenizer.tokenize_to_ids(self._fold_case(segments))

    def tokenize_references(self, segments: Sequence[str]) -> Tokens:
        return self.tokenize_outputs(self.pretokenize_references(segments))

    def tokenize_to_words(self, segments: Sequence[str]) -> list[list[str]]:
        return self.tokenizer.tokenize_to_words(self._fold_case(segments))

    def pretokenize_references(self, segments: Sequence[str]) -> Sequence[str]:
        """sacreBLEU's TER tokenizes references twice, which can split a normalized one further."""
        if self.tokenizer is TERCOM_ASIAN:
            return [" ".join(words) for words in self.tokenize_to_words(segments)]
        return segments

    def _fold_case(self, segments: Sequence[str]) -> Sequence[str]:
        return segments if self.is_cased else list(map(str.lower, segments))
