"""The declaration of each translation metric. Importing this loads NumPy only."""

from evaluation.metrics import formulas
from evaluation.metrics.base import SumAggregate
from evaluation.metrics.declaration import (
    BLEU_TOKENIZER,
    CHARACTER_TOKENIZER,
    CHRF_WORD_TOKENIZER,
    TER_TOKENIZER,
    LazyFunction,
    TranslationMetric,
    build_metric_table,
)
from evaluation.metrics.formulas import CHRF_CHARACTER_ORDER, CHRF_WORD_ORDER, NIST_ORDER

DEFAULT_METRICS = ("bleu", "ter", "chrf")

# The sacreBLEU release whose statistics and signatures these metrics reproduce.
_VERSION_FIELD = "version:2.6.0"

METRICS = build_metric_table(
    TranslationMetric(
        "bleu",
        "BLEU",
        aggregate=SumAggregate(formulas.compute_bleu),
        segment_formula=formulas.compute_sentence_bleu,
        tokenizers=(BLEU_TOKENIZER,),
        statistics_function=LazyFunction("evaluation.metrics.bleu.compute_bleu_statistics"),
        signature_template="eff:no|{tokenizer}|smooth:exp|" + _VERSION_FIELD,
    ),
    TranslationMetric(
        "ter",
        "TER",
        aggregate=SumAggregate(formulas.compute_ter),
        higher_is_better=False,
        tokenizers=(TER_TOKENIZER,),
        statistics_function=LazyFunction("evaluation.metrics.ter.compute_ter_statistics"),
        signature_template="{tokenizer}|" + _VERSION_FIELD,
    ),
    TranslationMetric(
        "chrf",
        "chrF",
        aggregate=SumAggregate(formulas.compute_chrf),
        tokenizers=(CHARACTER_TOKENIZER,),
        statistics_function=LazyFunction("evaluation.metrics.chrf.compute_chrf_statistics"),
        signature_template=f"eff:yes|nc:{CHRF_CHARACTER_ORDER}|nw:0|space:no|{_VERSION_FIELD}",
    ),
    TranslationMetric(
        "chrf++",
        "chrF++",
        aggregate=SumAggregate(formulas.compute_chrf),
        tokenizers=(CHARACTER_TOKENIZER, CHRF_WORD_TOKENIZER),
        statistics_function=LazyFunction("evaluation.metrics.chrf.compute_chrf_plus_statistics"),
        signature_template=(
            f"eff:yes|nc:{CHRF_CHARACTER_ORDER}|nw:{CHRF_WORD_ORDER}|space:no|{_VERSION_FIELD}"
        ),
    ),
    TranslationMetric(
        "nist",
        "NIST",
        aggregate=SumAggregate(formulas.compute_nist),
        decimals=4,
        tokenizers=(BLEU_TOKENIZER,),
        reference_preprocessor=LazyFunction("evaluation.metrics.nist.compute_information_weights"),
        statistics_function=LazyFunction("evaluation.metrics.nist.compute_nist_statistics"),
        signature_template=f"{{tokenizer}}|order:{NIST_ORDER}|formula:mteval-v13a",
    ),
)
