"""The types with which `translation.py` declares a metric. Importing this loads NumPy only."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from evaluation.arrays import Floats
from evaluation.metrics.base import Metric, Statistics, SumAggregate
from evaluation.tokens import References

if TYPE_CHECKING:
    from evaluation.metrics.tokenizers import Tokenizer

type TokenizerFactory = Callable[[str], Tokenizer]  # takes the target language


@dataclass(frozen=True)
class LazyFunction:
    """A function whose module is imported on the first call, because it loads Numba."""

    dotted_path: str

    def __call__(self, *arguments: Any) -> Any:
        module_name, _, function_name = self.dotted_path.rpartition(".")
        return getattr(import_module(module_name), function_name)(*arguments)


BLEU_TOKENIZER = LazyFunction("evaluation.metrics.tokenizers.get_bleu_tokenizer")
TER_TOKENIZER = LazyFunction("evaluation.metrics.tokenizers.get_ter_tokenizer")
CHARACTER_TOKENIZER = LazyFunction("evaluation.metrics.tokenizers.get_character_tokenizer")
CHRF_WORD_TOKENIZER = LazyFunction("evaluation.metrics.tokenizers.get_chrf_word_tokenizer")


@dataclass(frozen=True)
class TranslationMetric(Metric):
    """Everything that defines a translation metric.

    `statistics_function` returns one row per segment. It receives the outputs' `Tokens` and the
    `References` for the first of `tokenizers`, then the same two for each further one. A large
    test set is passed in blocks of segments.

    `reference_preprocessor` is for statistics that depend on the whole test set. It is called once
    with all `References` of the first tokenizer, and its result is passed to `statistics_function`
    as an additional first argument.

    `signature_template` holds the fields after `nrefs` and `case`. `{tokenizer}` expands to the
    first tokenizer's `signature`.
    """

    aggregate: SumAggregate
    _: KW_ONLY
    tokenizers: tuple[TokenizerFactory, ...]
    statistics_function: Callable[..., Statistics]
    signature_template: str
    reference_preprocessor: Callable[[References], object] | None = None
    segment_formula: Callable[[Statistics], Floats] | None = None  # default: `aggregate.formula`
    is_always_cased: bool = False

    @property
    def needs_tokenizer_extra(self) -> bool:
        """Whether Japanese and Korean need the package extra that installs MeCab."""
        return BLEU_TOKENIZER in self.tokenizers

    def score_segments(self, statistics: Statistics) -> Floats:
        return (self.segment_formula or self.aggregate.formula)(statistics)


def build_metric_table(*metrics: TranslationMetric) -> dict[str, TranslationMetric]:
    """Return `metrics` by name, followed by a `-cased` variant of each."""
    cased_variants = [
        replace(
            metric,
            name=f"{metric.name}-cased",
            label=f"{metric.label} (cased)",
            is_always_cased=True,
        )
        for metric in metrics
    ]
    return {metric.name: metric for metric in (*metrics, *cased_variants)}
