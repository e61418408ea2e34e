"""Tuning of the phrase decoder's weights on a dev set."""

from collections.abc import Callable

from evaluation.arrays import Floats
from evaluation.baselines.base import ProgressCallback
from evaluation.baselines.language_model import Nodes
from evaluation.baselines.phrase.decoder import decode_options
from evaluation.baselines.phrase.features import DEFAULT_WEIGHTS
from evaluation.baselines.phrase.options import TranslationOptions
from evaluation.baselines.phrase.search import MAX_SENTENCE_LENGTH, BeamSettings
from evaluation.baselines.tokenized.vocabulary import Bitext, Sentences
from evaluation.baselines.tuning import NBest, tune
from evaluation.metrics.tokenizers import MTEVAL
from evaluation.tokens import References, Tokens

# Maps decoder output to the token ids that BLEU is computed on.
type BleuTokenizer = Callable[[list[list[str]]], Tokens]

MAX_DEV_WORDS = 50_000
_NBEST_SIZE = 100


def tokenize_joined_words(sentences: list[list[str]]) -> Tokens:
    return MTEVAL.tokenize_to_ids(" ".join(words).lower() for words in sentences)


def select_dev_pairs(dev: Bitext) -> Bitext:
    """Return the pairs that need no splitting, subsampled evenly to about MAX_DEV_WORDS."""
    pairs = [
        pair
        for pair in zip(*dev, strict=True)
        if 0 < len(pair[0]) <= MAX_SENTENCE_LENGTH and pair[1]
    ]
    pairs = pairs[:: 1 + sum(len(source) for source, _ in pairs) // MAX_DEV_WORDS]
    return [source for source, _ in pairs], [target for _, target in pairs]


def tune_weights(
    options: TranslationOptions,
    models: tuple[Nodes, ...],
    references: Sentences,
    tokenize_for_bleu: BleuTokenizer,
    report: ProgressCallback,
) -> Floats:
    def decode_nbest(weights: Floats) -> NBest:
        derivations = decode_options(options, models, weights, BeamSettings(), _NBEST_SIZE)
        return NBest(
            derivations.sentences,
            derivations.compute_features(models),
            tokenize_for_bleu(derivations.get_words()),
        )

    reference_tokens = References.from_tokens(tokenize_for_bleu(list(map(list, references))))
    return tune(decode_nbest, reference_tokens, DEFAULT_WEIGHTS, report=report)
