"""Clipped n-gram matches, which BLEU, chrF and NIST all count."""

from collections.abc import Iterator

import numpy as np

from evaluation.arrays import Integers, Mask
from evaluation.kernels import kernel
from evaluation.tokens import References, Tokens, require_aligned

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def compute_ngram_totals(lengths: Integers, order: int) -> Integers:
    """Return each segment's n-gram count: one row per segment, one column per order."""
    return np.maximum(lengths[:, None] - np.arange(order), 0)


def count_matches(outputs: Tokens, references: References, order: int) -> Integers:
    """Count matches by segment and order, clipped to the maximum count in any one reference."""
    return _compute_matches(outputs, references, order, np.empty((0, 0), np.bool_))


def mark_matches(outputs: Tokens, references: References, order: int) -> Mask:
    """Return, by order and index in `outputs.ids`, whether the n-gram starting there matches."""
    match_mask = np.zeros((order, len(outputs.ids)), np.bool_)
    _compute_matches(outputs, references, order, match_mask)
    return match_mask


def compute_ngram_ids(ids: Integers, order: int) -> Integers:
    """Return, by order and index in `ids`, a 64-bit hash of the n-gram that starts there.

    N-grams near the end of a segment cross its boundary; `count_remaining_tokens` identifies them.
    """
    return np.stack(list(iterate_ngram_ids(ids, order)))


def iterate_ngram_ids(ids: Integers, order: int) -> Iterator[Integers]:
    """Yield the rows of `compute_ngram_ids` one at a time."""
    token_ids = hashes = ids.view(np.uint64)
    yield ids
    for offset in range(1, order):
        hashes = hashes * _HASH_MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
        hashes += np.roll(token_ids, -offset)
        yield hashes.view(np.int64)


def count_remaining_tokens(spans: Integers) -> Integers:
    """Count, for each token of consecutive `spans`, the tokens from it to its segment's end."""
    starts, ends = spans.reshape(-1, 2).T
    ends_by_token = np.repeat(ends, ends - starts)
    return ends_by_token - np.arange(len(ends_by_token))


def _compute_matches(
    outputs: Tokens, references: References, order: int, match_mask: Mask
) -> Integers:
    require_aligned(outputs, references)
    matches = np.zeros((len(outputs.spans), order), np.int64)
    _match_ngrams(outputs.ids, outputs.spans, references.ids, references.spans, matches, match_mask)
    return matches


@kernel
def _match_ngrams(
    ids: Integers,
    spans: Integers,
    reference_ids: Integers,
    reference_spans: Integers,
    matches: Integers,
    match_mask: Mask,
) -> None:
    """Partition a segment's positions into classes of equal n-grams, refining order by order.

    A class is keyed by the class of its first n - 1 tokens and by its last token. A position is
    dropped once the other side lacks its n-gram. Side 0 is the output; the references follow.
    Fills `matches`, and `match_mask` unless it is empty.
    """
    side_count, max_length = 1 + reference_spans.shape[1], 1
    for segment_index in range(len(spans)):
        max_length = max(max_length, spans[segment_index, 1] - spans[segment_index, 0])
        for side in range(side_count - 1):
            length = (
                reference_spans[segment_index, side, 1] - reference_spans[segment_index, side, 0]
            )
            max_length = max(max_length, length)
    positions = np.empty((side_count, max_length), np.uint64)
    classes = np.empty((side_count, max_length), np.uint32)
    active_counts, ends = np.empty(side_count, np.int64), np.empty(side_count, np.uint64)
    table = np.empty(32 * max_length, np.uint32)  # slot to class id; 0 marks an empty slot
    prefixes, last_tokens = np.empty(max_length + 1, np.uint32), np.empty(max_length + 1, np.int64)
    max_counts = np.empty(max_length + 1, np.uint32)
    occurrence_counts = np.empty(max_length + 1, np.uint32)

    for segment_index in range(len(spans)):
        for side in range(side_count):
            start = reference_spans[segment_index, side - 1, 0] if side else spans[segment_index, 0]
            end = reference_spans[segment_index, side - 1, 1] if side else spans[segment_index, 1]
            active_counts[side], ends[side] = end - start, end
            for read_index in range(end - start):
                positions[side, read_index], classes[side, read_index] = start + read_index, 0
        for order_index in range(matches.shape[1]):
            table_size = 16
            while table_size < 8 * active_counts[0]:
                table_size *= 2
            for cleared_slot in range(table_size):
                table[cleared_slot] = 0
            slot_mask, class_count = np.uint64(table_size - 1), 0
            for side in range(side_count):
                tokens, write_index = reference_ids if side else ids, np.uint64(0)
                for read_index in range(active_counts[side]):
                    position, prefix = positions[side, read_index], classes[side, read_index]
                    if position + np.uint64(order_index) >= ends[side]:
                        break
                    last_token = tokens[position + np.uint64(order_index)]
                    key = np.uint64(last_token) + (np.uint64(prefix) << np.uint64(20))
                    slot = (key * _HASH_MULTIPLIER >> np.uint64(40)) & slot_mask
                    class_id = table[slot]
                    while class_id and (
                        prefixes[class_id] != prefix or last_tokens[class_id] != last_token
                    ):
                        slot = (slot + np.uint64(1)) & slot_mask
                        class_id = table[slot]
                    if side and class_id:
                        occurrence_counts[class_id] += 1
                        max_counts[class_id] = max(
                            max_counts[class_id], occurrence_counts[class_id]
                        )
                    elif side:
                        continue
                    elif not class_id:
                        class_count += 1
                        class_id = table[slot] = np.uint32(class_count)
                        prefixes[class_id] = prefix
                        last_tokens[class_id] = last_token
                        max_counts[class_id] = 0
                    positions[side, write_index], classes[side, write_index] = position, class_id
                    write_index += np.uint64(1)
                active_counts[side] = write_index
                for cleared_id in range(class_count + 1):
                    occurrence_counts[cleared_id] = 0
            write_index, match_count = np.uint64(0), 0
            for read_index in range(active_counts[0]):
                position, class_id = positions[0, read_index], classes[0, read_index]
                is_match = occurrence_counts[class_id] < max_counts[class_id]
                occurrence_counts[class_id] += 1
                match_count += is_match
                if len(match_mask):
                    match_mask[order_index, position] = is_match
                positions[0, write_index], classes[0, write_index] = position, class_id
                write_index += np.uint64(max_counts[class_id] > 0)
            active_counts[0], matches[segment_index, order_index] = write_index, match_count
