"""One model for each corpus, interpolated into a single back-off model."""

import numpy as np

from evaluation.arrays import Floats
from evaluation.baselines.language_model.automaton import Nodes, score_words
from evaluation.baselines.language_model.kneser_ney import (
    build_nodes,
    count_ngrams,
    estimate_probabilities,
)
from evaluation.tokens import Tokens

DEFAULT_ORDER = 5
_EM_ITERATIONS = 200


def estimate_mixture(
    corpora: list[Tokens],
    vocabulary_size: int,
    dev: Tokens | None = None,
    order: int = DEFAULT_ORDER,
) -> tuple[Nodes, Floats]:
    """Return a model over ids below `vocabulary_size`, and each corpus's interpolation weight.

    The weights minimize perplexity on `dev`. Without `dev` they are proportional to corpus size.
    """
    levels = count_ngrams(corpora, vocabulary_size, order)
    models = [estimate_probabilities(levels, index) for index in range(len(corpora))]
    if len(corpora) > 1 and dev is not None and len(dev.ids):
        scores = [score_words(build_nodes(levels, model), dev.ids, dev.spans) for model in models]
        weights = _fit_mixture_weights(np.exp(scores))
    else:
        sizes = np.array([len(corpus.ids) + 1 for corpus in corpora])
        weights = sizes / sizes.sum()
    interpolated = [weights @ np.array(level) for level in zip(*models, strict=True)]
    return build_nodes(levels, interpolated), weights


def _fit_mixture_weights(probabilities: Floats) -> Floats:
    """Run expectation maximization. `probabilities` has a row per model and a column per word."""
    weights = np.full(len(probabilities), 1 / len(probabilities))
    for _ in range(_EM_ITERATIONS):
        weights = weights * (probabilities / (weights @ probabilities)).mean(axis=1)
    return weights
