"""Training data selection by feature decay: FDA5 (Biçici and Yuret, 2015)."""

import heapq

import numpy as np

from evaluation.arrays import Floats, Integers
from evaluation.baselines.preprocessing.sentences import Sentences, rewrite_tokens
from evaluation.baselines.recipe import SelectionSettings
from evaluation.baselines.tokenized.ngrams import ABSENT, index_ngrams
from evaluation.baselines.tokenized.vocabulary import Vocabulary
from evaluation.errors import InputError
from evaluation.kernels import kernel
from evaluation.tokens import Tokens


def select_sentences(
    pool: Sentences,
    cover_sentences: Sentences,
    settings: SelectionSettings,
    *,
    is_sample: bool = False,
) -> list[int]:
    """Return the indices in `pool`, best first, that cover the n-grams of `cover_sentences`.

    Selection stops at `settings.share` of the pool's tokens. An n-gram's value decays each time
    that it is covered, which keeps the selection diverse. With `is_sample`, `cover_sentences` is
    only a sample of the text to be translated.
    """
    if not any(cover_sentences):
        raise InputError("There is no text for the selection to cover.")
    lowercased = rewrite_tokens(pool + cover_sentences, lambda token: [token.lower()])
    vocabulary = Vocabulary.from_texts(lowercased)
    text = vocabulary.encode_sentences(lowercased)
    sentence_indices, features, orders = _extract_features(text, len(vocabulary), settings.order)
    starts = np.searchsorted(sentence_indices, np.arange(len(pool) + 1))
    counts = np.bincount(features[: starts[-1]], minlength=len(orders)).clip(1)
    lengths = text.lengths[: len(pool)]

    probabilities = np.zeros(len(orders))
    if is_sample:  # estimate the probabilities of the n-grams that it lacks from the pool
        expected_counts = (counts - 1) * text.lengths[len(pool) :].sum() / max(lengths.sum(), 1)
        probabilities = np.minimum(settings.pool_weight * expected_counts, 1.0)
    probabilities[features[starts[-1] :]] = 1.0
    idf = np.log1p(len(pool) / counts)
    values = probabilities * idf**settings.idf_exponent * orders**settings.ngram_length_exponent
    length_scales = lengths.clip(1).astype(float) ** -settings.sentence_length_exponent
    decay = settings.decay_factor, settings.decay_exponent
    token_budget = settings.share * lengths.sum()
    return _select_greedily(
        features, starts, values, length_scales, lengths, token_budget, decay
    ).tolist()


def _extract_features(
    text: Tokens, vocabulary_size: int, order: int
) -> tuple[Integers, Integers, Integers]:
    """Return sorted, distinct (sentence index, n-gram ID) columns, and each n-gram's order."""
    sentence_indices = np.repeat(np.arange(len(text.spans)), text.lengths)
    feature_id_limit = vocabulary_size + order * len(sentence_indices)
    ngram_counts, keys = [0], []
    for ngrams, ngram_ids in index_ngrams(text, vocabulary_size, order):
        order_keys = sentence_indices * feature_id_limit + sum(ngram_counts) + ngram_ids
        keys.append(order_keys[ngram_ids != ABSENT])
        ngram_counts.append(len(ngrams))
    sorted_keys = np.sort(np.concatenate(keys))
    distinct_keys = sorted_keys[np.diff(sorted_keys, prepend=-1) > 0]
    sentence_indices, features = np.divmod(distinct_keys, feature_id_limit)
    return sentence_indices, features, np.repeat(np.arange(order + 1), ngram_counts)


@kernel
def _select_greedily(
    features: Integers,
    starts: Integers,
    initial_values: Floats,
    length_scales: Floats,
    lengths: Integers,
    token_budget: float,
    decay: tuple[float, float],
) -> Integers:
    """Scores never increase, so a sentence is rescored only at the top of the priority queue."""
    values, use_counts = initial_values.copy(), np.zeros(len(initial_values))
    queue = [(-np.inf, index) for index in range(len(lengths))]
    selected_indices, selected_count = np.empty(len(lengths), np.int64), 0
    while queue and token_budget > 0:
        _, index = heapq.heappop(queue)
        sentence_features = features[starts[index] : starts[index + 1]]
        entry = (-values[sentence_features].sum() * length_scales[index], index)
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
            continue
        selected_indices[selected_count] = index
        selected_count += 1
        token_budget -= lengths[index]
        for feature in sentence_features:
            use_counts[feature] += 1
            multiplier = decay[0] ** use_counts[feature] * (1 + use_counts[feature]) ** -decay[1]
            values[feature] = initial_values[feature] * multiplier
    return selected_indices[:selected_count]
