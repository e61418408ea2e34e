"""An averaged structured perceptron (Collins, 2002) that labels each character of a word."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Integers
from evaluation.kernels import kernel

TABLE_SIZE = 1 << 22  # features are hashed into this many weights
MAX_CANDIDATES = 48  # candidate labels per character
_WINDOW_SIZE = 6  # characters that a feature may span on either side
_MAX_FEATURES = (_WINDOW_SIZE + 1) * (_WINDOW_SIZE + 2) + 2 * _WINDOW_SIZE + 4
_MARGIN = 40.0  # by which each gold label must outscore the others in training
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Weights = NDArray[np.float32]


class EncodedWords(NamedTuple):
    """Character i has the candidate labels `candidates[row_indices[i]]`, up to the first -1."""

    characters: Integers
    spans: Integers
    row_indices: Integers
    candidates: Integers


def train_weights(words: EncodedWords, labels: Integers, epoch_count: int) -> Weights:
    weights, update_sums = np.zeros(TABLE_SIZE, np.float32), np.zeros(TABLE_SIZE)
    generator = np.random.default_rng(0)
    order = np.concatenate([generator.permutation(len(words.spans)) for _ in range(epoch_count)])
    _run_tagger(words, order, labels, weights, update_sums)
    return (weights - update_sums / len(order)).astype(np.float32)


def predict_labels(words: EncodedWords, weights: Weights) -> Integers:
    return _run_tagger(
        words, np.arange(len(words.spans)), np.empty(0, np.int64), weights, np.empty(0)
    )


def _run_tagger(
    words: EncodedWords,
    order: Integers,
    gold: Integers,
    weights: Weights,
    update_sums: NDArray[np.float64],
) -> Integers:
    max_length = int(np.diff(words.spans).max(initial=0))
    predicted = np.empty(len(words.characters), np.int64)
    features = np.empty((max_length, _MAX_FEATURES + 1), np.int64)
    scores = np.empty((max_length, MAX_CANDIDATES))
    backpointers = np.empty((max_length, MAX_CANDIDATES), np.int64)
    _tag_words(words, order, gold, weights, update_sums, predicted, features, scores, backpointers)
    return predicted


@kernel
def _mix_hash(state: int, value: int) -> int:
    mixed = (np.uint64(state) ^ np.uint64(value)) * _HASH_MULTIPLIER
    return np.int64((mixed ^ (mixed >> np.uint64(29))) >> np.uint64(2))  # type: ignore[return-value]


@kernel
def _get_slot(feature: int, label: int) -> int:
    return (feature + label) & (TABLE_SIZE - 1)


@kernel
def _extract_features(
    characters: Integers, start: int, end: int, index: int, row: Integers
) -> None:
    """Hash the substrings around `index`, and the word's prefix and suffix there, into `row[1:]`.

    `row[0]` is set to the end index of these features.
    """
    feature_end = 1
    for first_index in range(max(start, index - _WINDOW_SIZE), index + 2):
        state = _mix_hash(1, index + 1 - first_index)
        for last_index in range(first_index, min(end, index + _WINDOW_SIZE) + 1):
            state = _mix_hash(state, characters[last_index] if last_index < end else 0)
            if last_index >= index and last_index - first_index <= _WINDOW_SIZE:
                row[feature_end] = state
                feature_end += 1
    for side in range(2):
        state = 2 + side
        for character_index in range(index + 1 if side else start, end if side else index + 1):
            state = _mix_hash(state, characters[character_index])
        row[feature_end + side] = _mix_hash(state, 0)
    row[feature_end + 2] = _mix_hash(4, min(end - index, 12))
    row[0] = feature_end + 3


@kernel
def _tag_words(
    words: EncodedWords,
    order: Integers,
    gold: Integers,
    weights: Weights,
    update_sums: NDArray[np.float64],
    predicted: Integers,
    features: Integers,
    scores: NDArray[np.float64],
    backpointers: Integers,
) -> None:
    """Viterbi-decode each word in `order`, and update `weights` unless `gold` is empty."""
    candidates, row_indices = words.candidates, words.row_indices
    for step in range(len(order)):
        start, end = words.spans[order[step], 0], words.spans[order[step], 1]
        count = best_index = 0  # of the current character's candidates
        for index in range(start, end):
            offset, previous_count, count = index - start, count, 0
            _extract_features(words.characters, start, end, index, features[offset])
            while count < MAX_CANDIDATES and candidates[row_indices[index], count] >= 0:
                label = candidates[row_indices[index], count]
                score = -np.inf if offset else 0.0
                for previous_index in range(previous_count):
                    previous_label = candidates[row_indices[index - 1], previous_index]
                    slot = _get_slot(_mix_hash(5, previous_label), label)
                    path_score = scores[offset - 1, previous_index] + weights[slot]
                    if path_score > score:
                        score, backpointers[offset, count] = path_score, previous_index
                for feature_index in range(1, features[offset, 0]):
                    score += weights[_get_slot(features[offset, feature_index], label)]
                margin = _MARGIN if len(gold) and label != gold[index] else 0.0
                scores[offset, count] = score + margin
                if not count or scores[offset, count] > scores[offset, best_index]:
                    best_index = count
                count += 1
        for index in range(end - 1, start - 1, -1):
            predicted[index] = candidates[row_indices[index], best_index]
            best_index = backpointers[index - start, best_index]
        for index in range(start, end if len(gold) else start):
            for sign in range(-1, 2, 2):
                labels = gold if sign > 0 else predicted
                if index > start:
                    slot = _get_slot(_mix_hash(5, labels[index - 1]), labels[index])
                    weights[slot] += sign
                    update_sums[slot] += sign * step
                feature_end = features[index - start, 0] if gold[index] != predicted[index] else 0
                for feature_index in range(1, feature_end):
                    slot = _get_slot(features[index - start, feature_index], labels[index])
                    weights[slot] += sign
                    update_sums[slot] += sign * step
