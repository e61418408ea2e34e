"""Two systems' outputs for one test set, and the derived data that the report's sections share."""

from dataclasses import dataclass
from functools import cached_property

from evaluation.arrays import Floats
from evaluation.corpus import Source
from evaluation.metrics.base import Metric, Statistics
from evaluation.metrics.declaration import (
    BLEU_TOKENIZER,
    TER_TOKENIZER,
    TokenizerFactory,
    TranslationMetric,
)
from evaluation.metrics.languages import find_missing_extra
from evaluation.metrics.token_views import TokenView
from evaluation.metrics.translation import METRICS
from evaluation.scorer import interleave_references
from evaluation.tokens import References, Tokens


@dataclass(frozen=True)
class SystemPair:
    """All lists are aligned by segment. A gain is the second system's improvement over the first.

    `metric` is a translation metric, and `statistics` holds each system's statistics for it.
    """

    source: Source
    references: list[list[str]]
    lang: str
    cased: bool
    names: tuple[str, str]
    outputs: tuple[list[str], list[str]]
    metric: Metric
    statistics: tuple[Statistics, Statistics]

    @property
    def translation_metric(self) -> TranslationMetric:
        return METRICS[self.metric.name]

    def build_view(self, get_tokenizer: TokenizerFactory) -> TokenView:
        is_cased = self.cased or self.translation_metric.is_always_cased
        return TokenView(get_tokenizer(self.lang), is_cased)

    @cached_property
    def segment_scores(self) -> list[Floats]:
        return list(map(self.translation_metric.score_segments, self.statistics))

    @cached_property
    def word_view(self) -> TokenView:
        """BLEU's tokenization, or TER's if BLEU's tokenizer is not installed."""
        return self.build_view(TER_TOKENIZER if find_missing_extra(self.lang) else BLEU_TOKENIZER)

    @cached_property
    def output_words(self) -> list[Tokens]:
        return [self.word_view.tokenize_outputs(output) for output in self.outputs]

    @cached_property
    def reference_words(self) -> References:
        texts, is_present = interleave_references(self.references)
        tokens = self.word_view.tokenize_references(texts)
        return References.from_tokens(tokens, len(self.references), is_present)
