"""Beam search for the best path through each confusion network.

A path may contain a bigram only if some output does, so case and spacing can be copied from an
output. Each n-gram occurrence is scored once, so repetition does not raise a path's score.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Floats, Integers
from evaluation.combination.network import ConfusionNetwork
from evaluation.kernels import kernel
from evaluation.metrics.formulas import BLEU_ORDER

BEAM_WIDTH = 12
NO_INDEX = -1
# Columns of a step: segment, arc, the longest n-gram ending there, and one occurrence per order.
SEGMENT, ARC, NGRAM, OCCURRENCES = range(4)
_PARENT = SEGMENT  # the column is reused during the search
_STATE = OCCURRENCES + BLEU_ORDER  # the n-grams ending at the step, one per order
_COLUMN_COUNT = _STATE + BLEU_ORDER
_ONE = np.uint64(1)


class NgramTrie(NamedTuple):
    """A pool's n-grams of all orders in one id space, in which unigrams come first."""

    children: Integers  # n-gram g is the prefix of `children[g] : children[g + 1]`
    last_words: Integers
    occurrence_starts: Integers  # the range of each n-gram's occurrences, like `children`
    bit_indices: Integers  # of each occurrence: its index within its segment
    word_starts: Integers  # segment i has the words `word_starts[i] : word_starts[i + 1]`
    begin_words: Integers  # of each segment: the word id of BEGIN
    occurrence_counts: Integers  # of each segment


class WeightedScores(NamedTuple):
    arcs: Floats
    ngrams: Floats  # applied to the longest n-gram that ends at a word
    occurrences: Floats


def find_best_paths(
    network: ConfusionNetwork, trie: NgramTrie, weighted_scores: WeightedScores
) -> Integers:
    """Return one row per word of each segment's best path, including END."""
    max_slot_count = int(np.diff(network.slot_starts).max())
    max_word_count = int(np.diff(trie.word_starts).max())
    max_arc_count = int(np.diff(network.arc_starts).max(initial=0))
    steps = np.empty((len(network.skip_counts), _STATE), np.int64)
    step_count = _search_networks(
        network,
        trie,
        weighted_scores,
        np.empty((max_slot_count + 1, max_word_count), np.bool_),
        np.empty((max_slot_count + 1, BEAM_WIDTH, _COLUMN_COUNT), np.int64),
        np.empty((BEAM_WIDTH * (max_arc_count + 1) + 1, _COLUMN_COUNT), np.int64),
        np.empty((2, BEAM_WIDTH * (max_arc_count + 1) + 1)),
        np.empty((2, BEAM_WIDTH, trie.occurrence_counts.max() // 64 + 1), np.uint64),
        np.zeros(len(trie.last_words), np.int64),
        steps,
    )
    return steps[:step_count]


@kernel
def _find_child(children: Integers, last_words: Integers, ngram: int, word: int) -> int:
    if ngram != NO_INDEX:
        for child in range(children[ngram], children[ngram + 1]):
            if last_words[child] == word:
                return child
    return NO_INDEX


@kernel
def _mark_viable_states(
    network: ConfusionNetwork, trie: NgramTrie, segment: int, is_viable: NDArray[np.bool_]
) -> None:
    """Set `is_viable[slot, word]` if a path that ends in `word` before `slot` can reach END."""
    first_slot, first_word = network.slot_starts[segment], trie.word_starts[segment]
    slot_count = network.slot_starts[segment + 1] - first_slot
    word_count = trie.word_starts[segment + 1] - first_word
    children, last_words = trie.children, trie.last_words
    for word in range(word_count):
        is_viable[slot_count, word] = True
    for slot in range(slot_count - 1, -1, -1):
        for word in range(word_count):
            is_viable[slot, word] = (
                network.skip_counts[first_slot + slot] > 0 and is_viable[slot + 1, word]
            )
        for arc in range(
            network.arc_starts[first_slot + slot], network.arc_starts[first_slot + slot + 1]
        ):
            next_word = network.words[arc]
            if is_viable[slot + 1, next_word - first_word]:
                for word in range(word_count):
                    if _find_child(children, last_words, first_word + word, next_word) != NO_INDEX:
                        is_viable[slot, word] = True


@kernel
def _search_networks(
    network: ConfusionNetwork,
    trie: NgramTrie,
    weighted_scores: WeightedScores,
    is_viable: NDArray[np.bool_],
    beams: Integers,
    candidates: Integers,
    scores: Floats,
    used_bits: NDArray[np.uint64],
    candidate_by_key: Integers,
    steps: Integers,
) -> int:
    """Write each segment's best path to `steps`, and return the step count.

    Row 0 of `scores` is for the beam and row 1 for `candidates`. `used_bits` has one bit per
    occurrence, set once a path has scored it.
    """
    children = trie.children
    last_words = trie.last_words
    occurrence_starts = trie.occurrence_starts
    bit_indices = trie.bit_indices
    step_count = 0
    for segment in range(len(trie.begin_words)):
        first_slot, first_word = network.slot_starts[segment], trie.word_starts[segment]
        slot_count = network.slot_starts[segment + 1] - first_slot
        block_count = trie.occurrence_counts[segment] // 64 + 1
        _mark_viable_states(network, trie, segment, is_viable)
        for column in range(_COLUMN_COUNT):
            beams[0, 0, column] = NO_INDEX
        beams[0, 0, _STATE] = beams[0, 0, NGRAM] = trie.begin_words[segment]
        for block in range(block_count):
            used_bits[0, 0, block] = 0
        scores[0, 0], beam_size = 0.0, 1

        for slot in range(slot_count):
            parity, candidate_count = slot & 1, 0
            start = network.arc_starts[first_slot + slot]
            end = network.arc_starts[first_slot + slot + 1]
            for parent in range(beam_size):
                for arc in range(start, end + (network.skip_counts[first_slot + slot] > 0)):
                    word = network.words[arc] if arc < end else beams[slot, parent, _STATE]
                    if not is_viable[slot + 1, word - first_word]:
                        continue
                    score, key, longest = scores[0, parent], word, word
                    for order_index in range(BLEU_ORDER):
                        ngram, occurrence = beams[slot, parent, _STATE + order_index], NO_INDEX
                        if arc < end:
                            prefix = beams[slot, parent, _STATE + order_index - 1]
                            ngram = (
                                _find_child(children, last_words, prefix, word)
                                if order_index
                                else word
                            )
                        if ngram != NO_INDEX:
                            longest, key = ngram, ngram if order_index < BLEU_ORDER - 1 else key
                        if ngram != NO_INDEX and arc < end:
                            for next_occurrence in range(
                                occurrence_starts[ngram], occurrence_starts[ngram + 1]
                            ):
                                bit = np.uint64(bit_indices[next_occurrence] & 63)
                                bit_block = bit_indices[next_occurrence] >> 6
                                if not used_bits[parity, parent, bit_block] >> bit & _ONE:
                                    occurrence = next_occurrence
                                    score += weighted_scores.occurrences[next_occurrence]
                                    break
                        candidates[candidate_count, _STATE + order_index] = ngram
                        candidates[candidate_count, OCCURRENCES + order_index] = occurrence
                    if arc < end:
                        if longest == word:
                            continue
                        score += weighted_scores.arcs[arc] + weighted_scores.ngrams[longest]
                    # Recombination: keep only the best candidate with each key.
                    existing = candidate_by_key[key]
                    if existing < candidate_count and candidates[existing, NGRAM] == key:
                        if scores[1, existing] >= score:
                            continue
                        scores[1, existing] = -np.inf
                    candidates[candidate_count, _PARENT] = parent
                    candidates[candidate_count, NGRAM] = key
                    candidates[candidate_count, ARC] = arc if arc < end else NO_INDEX
                    candidate_by_key[key], scores[1, candidate_count] = candidate_count, score
                    candidate_count += 1

            beam_size = 0
            while beam_size < min(BEAM_WIDTH, candidate_count):
                best = 0
                for candidate in range(1, candidate_count):
                    best = candidate if scores[1, candidate] > scores[1, best] else best
                if scores[1, best] == -np.inf:
                    break
                scores[0, beam_size], scores[1, best] = scores[1, best], -np.inf
                for column in range(_COLUMN_COUNT):
                    beams[slot + 1, beam_size, column] = candidates[best, column]
                for block in range(block_count):
                    used_bits[1 - parity, beam_size, block] = used_bits[
                        parity, candidates[best, _PARENT], block
                    ]
                for order_index in range(BLEU_ORDER):
                    if candidates[best, OCCURRENCES + order_index] != NO_INDEX:
                        bit_index = bit_indices[candidates[best, OCCURRENCES + order_index]]
                        bit = np.uint64(bit_index & 63)
                        used_bits[1 - parity, beam_size, bit_index >> 6] |= _ONE << bit
                beam_size += 1
        step_count = _trace_best_path(beams, slot_count, segment, steps, step_count)
    return step_count


@kernel
def _trace_best_path(
    beams: Integers, slot_count: int, segment: int, steps: Integers, step_count: int
) -> int:
    """Append the best path's words to `steps`. Pass 0 counts them, and pass 1 writes them."""
    end = step_count
    for is_writing in range(2):
        beam_index, step_index = 0, end
        for slot in range(slot_count, 0, -1):
            if beams[slot, beam_index, ARC] != NO_INDEX and not is_writing:
                end += 1
            elif beams[slot, beam_index, ARC] != NO_INDEX:
                step_index -= 1
                for column in range(_STATE):
                    steps[step_index, column] = beams[slot, beam_index, column]
                steps[step_index, SEGMENT] = segment
                if beams[slot, beam_index, _COLUMN_COUNT - 1] != NO_INDEX:
                    steps[step_index, NGRAM] = beams[slot, beam_index, _COLUMN_COUNT - 1]
            beam_index = beams[slot, beam_index, _PARENT]
    return end
