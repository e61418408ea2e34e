"""Word classes by the exchange algorithm (Kneser and Ney, 1993), for class-based models."""

import numpy as np

from evaluation.arrays import Floats, Integers
from evaluation.baselines.tokenized.vocabulary import BEGIN, RESERVED_ID_COUNT, UNKNOWN
from evaluation.kernels import kernel
from evaluation.tokens import Tokens

_ITERATIONS = 6


def cluster_words(text: Tokens, vocabulary_size: int, class_count: int) -> Integers:
    """Assign each word id one of `class_count` classes, maximizing class bigram likelihood.

    Like word ids, class ids follow the reserved ids. Words absent from `text` get the class with
    the most singletons.
    """
    delimited_ids = np.append(np.insert(text.ids, text.spans[:, 0], BEGIN), BEGIN)
    frequencies = np.bincount(delimited_ids, minlength=vocabulary_size)
    words = np.argsort(-frequencies, kind="stable")
    words = words[(words >= RESERVED_ID_COUNT) & (frequencies[words] > 0)]
    classes = np.full(vocabulary_size, BEGIN)
    classes[words] = RESERVED_ID_COUNT + np.minimum(np.arange(len(words)), class_count - 1)

    class_id_count = RESERVED_ID_COUNT + class_count
    flat_bigram_counts = np.bincount(
        classes[delimited_ids[:-1]] * class_id_count + classes[delimited_ids[1:]],
        minlength=class_id_count**2,
    )
    bigram_counts = flat_bigram_counts.reshape(class_id_count, class_id_count)
    class_counts = np.bincount(classes[delimited_ids], minlength=class_id_count)
    positions = np.argsort(delimited_ids, kind="stable")
    starts = np.append(0, np.cumsum(frequencies))
    n = np.arange(2 * len(delimited_ids) + 1, dtype=np.float64)
    n_log_n = n * np.log(np.maximum(n, 1))
    buffers = np.zeros((2, class_id_count), np.int64), np.empty(class_id_count)
    for _ in range(_ITERATIONS):
        _exchange_words(
            words,
            delimited_ids,
            positions,
            starts,
            classes,
            bigram_counts,
            class_counts,
            n_log_n,
            *buffers,
        )

    singletons = words[frequencies[words] == 1]
    singleton_counts = np.bincount(classes[singletons], minlength=class_id_count)
    rare_class = RESERVED_ID_COUNT + singleton_counts[RESERVED_ID_COUNT:].argmax()
    classes[frequencies == 0] = rare_class
    classes[:RESERVED_ID_COUNT] = np.arange(RESERVED_ID_COUNT)
    classes[UNKNOWN] = rare_class
    return classes


@kernel
def _exchange_words(
    words: Integers,
    text: Integers,
    positions: Integers,
    starts: Integers,
    classes: Integers,
    bigram_counts: Integers,
    class_counts: Integers,
    n_log_n: Floats,
    context_counts: Integers,
    gains: Floats,
) -> None:
    """Move each of `words` in turn to the class that maximizes the class bigram likelihood."""
    class_id_count = len(class_counts)
    for word in words:
        frequency, self_bigram_count = starts[word + 1] - starts[word], np.int64(0)
        for k in range(starts[word], starts[word + 1]):
            previous_word, next_word = text[positions[k] - 1], text[positions[k] + 1]
            context_counts[0, classes[previous_word]] += previous_word != word
            context_counts[1, classes[next_word]] += next_word != word
            self_bigram_count += next_word == word
        _update_class_counts(
            bigram_counts,
            class_counts,
            context_counts,
            classes[word],
            -frequency,
            self_bigram_count,
        )
        for class_id in range(class_id_count):
            diagonal = bigram_counts[class_id, class_id]
            left = context_counts[0, class_id]
            right = context_counts[1, class_id]
            gains[class_id] = 2 * (
                n_log_n[class_counts[class_id]] - n_log_n[class_counts[class_id] + frequency]
            )
            # The loops below count the pair of a class with itself once for each side.
            gains[class_id] += (
                n_log_n[diagonal + left + right + self_bigram_count] + n_log_n[diagonal]
            )
            gains[class_id] -= n_log_n[diagonal + left] + n_log_n[diagonal + right]
        for other_class in range(class_id_count):
            for class_id in range(class_id_count if context_counts[0, other_class] else 0):
                gains[class_id] += (
                    n_log_n[bigram_counts[other_class, class_id] + context_counts[0, other_class]]
                    - n_log_n[bigram_counts[other_class, class_id]]
                )
            for class_id in range(class_id_count if context_counts[1, other_class] else 0):
                gains[class_id] += (
                    n_log_n[bigram_counts[class_id, other_class] + context_counts[1, other_class]]
                    - n_log_n[bigram_counts[class_id, other_class]]
                )
        for class_id in range(RESERVED_ID_COUNT, class_id_count):
            if gains[class_id] > gains[classes[word]]:
                classes[word] = class_id
        _update_class_counts(
            bigram_counts, class_counts, context_counts, classes[word], frequency, self_bigram_count
        )
        for class_id in range(class_id_count):
            context_counts[0, class_id] = context_counts[1, class_id] = 0


@kernel
def _update_class_counts(
    bigram_counts: Integers,
    class_counts: Integers,
    context_counts: Integers,
    class_id: int,
    count_delta: int,
    self_bigram_count: np.int64,
) -> None:
    """Add a word's counts to `class_id`, or subtract them if `count_delta` is negative."""
    sign = 1 if count_delta > 0 else -1
    for other_class in range(len(class_counts)):
        bigram_counts[other_class, class_id] += sign * context_counts[0, other_class]
        bigram_counts[class_id, other_class] += sign * context_counts[1, other_class]
    bigram_counts[class_id, class_id] += sign * self_bigram_count
    class_counts[class_id] += count_delta
