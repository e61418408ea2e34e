"""Beam search, with one stack for each number of covered source words.

Each stack has a priority queue of extensions of hypotheses from earlier stacks, ordered by their
score without language model context. At most `max_pops` of them are scored in full, so the time per
word is about constant.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Floats, Integers
from evaluation.baselines.language_model import BEGIN_STATE, END, Nodes, advance
from evaluation.baselines.phrase.extraction import MAX_PHRASE_LENGTH
from evaluation.baselines.phrase.features import MONOTONE, ORIENTATIONS, RETURN, SKIP, SWAP
from evaluation.baselines.phrase.heap import push_item, remove_top, replace_top, to_int64
from evaluation.kernels import kernel

Records = NDArray[np.void]
NO_INDEX = -1
MAX_SENTENCE_LENGTH = 200  # a recombination key has 8 bits per position
MAX_DISTORTION = 16  # and 16 bits for the coverage mask
_STREAM_COUNT = 3
_QUEUE_COUNT = 1 << MAX_PHRASE_LENGTH.bit_length()
HASH_MULTIPLIER = 0x2545F4914F6CDD1D
_TO_NEXT_OFFSET = len(ORIENTATIONS)

OPTION = np.dtype(
    [
        ("start", np.int32),  # the option's span in the streams
        ("end", np.int32),
        ("score", np.float32),
        ("estimate", np.float32),  # `score` plus the context-free language model scores
        ("reordering", np.float32, 2 * len(ORIENTATIONS)),
    ]
)
# Words before `gap` are covered. Bit k of `mask` is set if word `gap + k` is covered.
_COVERAGE_FIELDS = [(name, np.int32) for name in ("option", "start", "end", "gap", "mask")]
_SCORE_FIELDS = [("score", np.float64), ("future_score", np.float64)]
HYPOTHESIS = np.dtype(
    [
        *_SCORE_FIELDS,
        *_COVERAGE_FIELDS,
        ("states", np.int32, _STREAM_COUNT),
        ("best_arc", np.int32),
        ("first_arc", np.int32),
    ],
    align=True,
)
EDGE = np.dtype(
    [
        *_SCORE_FIELDS,
        *_COVERAGE_FIELDS,
        ("option_end", np.int32),
        ("previous", np.int32),
        ("orientation", np.int32),
    ],
    align=True,
)
ARC = np.dtype(
    [
        ("score", np.float64),  # of the best path that ends with this arc
        ("step_score", np.float32),  # this arc's contribution to `score`
        *((name, np.int32) for name in ("previous", "sibling", "option", "orientation", "jump")),
    ],
    align=True,
)
CACHE_ENTRY = np.dtype([("key", np.int64), ("log_probability", np.float32), ("state", np.int32)])


class BeamSettings(NamedTuple):
    width: int = 20  # hypotheses extended from each stack
    max_pops: int = 120  # extensions scored in full for each stack
    distortion_limit: int = MAX_DISTORTION  # maximum distance from the first gap to a phrase end
    margin: float = 9.0  # maximum distance of an extension below the stack's best estimate


class ScoringModel(NamedTuple):
    options: Records  # contiguous for each span, best first
    streams: Integers
    language_model_weights: Floats
    distortion_weight: float


class SearchWorkspace(NamedTuple):
    hypotheses: Records
    arcs: Records
    edges: Records  # one row per queue
    keys: Floats  # the queues, as heaps
    items: Integers
    sizes: Integers
    thresholds: Floats  # the minimum key that each queue accepts
    future_scores: Floats  # the best estimate for each source span
    slots: Integers  # a hash table of one stack's hypotheses
    states: Integers
    cache: Records  # language model results, sized to fit the CPU cache


def make_workspace(word_count: int, beam: BeamSettings) -> SearchWorkspace:
    queue_shape = (
        _QUEUE_COUNT,
        max(beam.max_pops, beam.width * MAX_PHRASE_LENGTH * (beam.distortion_limit + 1)),
    )
    return SearchWorkspace(
        np.zeros(word_count * beam.max_pops + 1, HYPOTHESIS),
        np.zeros(word_count * beam.max_pops, ARC),
        np.zeros(queue_shape, EDGE),
        np.zeros(queue_shape),
        np.zeros(queue_shape, np.int64),
        np.zeros(queue_shape[0], np.int64),
        np.full(queue_shape[0], -np.inf),
        np.zeros((word_count + 1, word_count + 1)),
        np.zeros((1 << (2 * beam.max_pops).bit_length(), 2), np.int64),
        np.zeros(_STREAM_COUNT, np.int64),
        np.full(1 << 14, NO_INDEX, CACHE_ENTRY),
    )


@kernel
def _estimate_future_scores(spans: Integers, options: Records, future_scores: Floats) -> None:
    for end in range(len(spans) + 1):
        future_scores[end, end] = 0
        for start in range(end - 1, -1, -1):
            best_score = -np.inf
            for length_index in range(min(MAX_PHRASE_LENGTH, end - start)):
                if spans[start, length_index, 0] < spans[start, length_index, 1]:
                    option = options[spans[start, length_index, 0]]
                    best_score = max(
                        best_score,
                        option["estimate"] + future_scores[start + length_index + 1, end],
                    )
            future_scores[start, end] = best_score


@kernel
def _extend_hypothesis(
    hypothesis_index: int,
    covered_count: int,
    spans: Integers,
    scoring: ScoringModel,
    beam: BeamSettings,
    workspace: SearchWorkspace,
) -> None:
    """Queue the best option of each span that the hypothesis may translate next."""
    word_count, future_scores, options = len(spans), workspace.future_scores, scoring.options
    hypothesis, limit = workspace.hypotheses[hypothesis_index], beam.distortion_limit
    gap, mask = to_int64(hypothesis["gap"]), to_int64(hypothesis["mask"])
    left = right = gap  # the bounds of the uncovered range that contains `start`
    for start in range(gap, min(gap + max(limit, 1), word_count)):
        if mask >> (start - gap) & 1:
            continue
        if start >= right:
            left = right = start
            while mask >> (right - gap) and not mask >> (right - gap) & 1:
                right += 1
            right = right if mask >> (right - gap) else word_count
        for end in range(start + 1, min(start + MAX_PHRASE_LENGTH, right) + 1):
            if start > gap and end - gap > limit:
                break
            first_option = spans[start, end - start - 1, 0]
            option_end = spans[start, end - start - 1, 1]
            if first_option == option_end:
                continue
            is_forward = start >= hypothesis["end"]
            low, high = (hypothesis["end"], start) if is_forward else (end, hypothesis["start"])
            between_mask = (1 << max(high - gap, 0)) - (1 << max(low - gap, 0))
            if between_mask & ~mask:
                orientation = SKIP if is_forward else RETURN
            else:
                orientation = MONOTONE if is_forward else SWAP
            score = hypothesis["score"] + scoring.distortion_weight * abs(start - hypothesis["end"])
            if hypothesis["option"] != NO_INDEX:
                score += options[hypothesis["option"]]["reordering"][_TO_NEXT_OFFSET + orientation]
            new_gap, new_mask = gap, mask | (1 << (end - gap)) - (1 << (start - gap))
            while new_mask & 1:
                new_gap, new_mask = new_gap + 1, new_mask >> 1

            future_score = (
                hypothesis["future_score"]
                - future_scores[left, right]
                + future_scores[left, start]
                + future_scores[end, right]
            )
            # The jump back to the gap is unavoidable, so include it now (Moore and Quirk, 2007).
            key = score + future_score + scoring.distortion_weight * abs(end - new_gap)
            key += (
                options[first_option]["estimate"] + options[first_option]["reordering"][orientation]
            )
            queue = (covered_count + end - start) & _QUEUE_COUNT - 1
            if key < workspace.thresholds[queue]:
                continue
            workspace.thresholds[queue] = max(workspace.thresholds[queue], key - beam.margin)
            edge_index = workspace.sizes[queue]
            workspace.sizes[queue] = push_item(
                workspace.keys[queue], workspace.items[queue], edge_index, key, edge_index
            )
            edge = workspace.edges[queue, edge_index]
            edge["previous"] = hypothesis_index
            edge["option"] = first_option
            edge["option_end"] = option_end
            edge["start"], edge["end"], edge["gap"], edge["mask"] = start, end, new_gap, new_mask
            edge["score"] = score
            edge["future_score"] = future_score
            edge["orientation"] = orientation


@kernel
def _fill_stack(
    queue: int,
    is_final: bool,
    hypothesis_count: int,
    arc_count: int,
    models: tuple[Nodes, ...],
    scoring: ScoringModel,
    max_pops: int,
    workspace: SearchWorkspace,
) -> tuple[int, int]:
    """Score and recombine the best extensions in `queue`. Return the hypothesis and arc counts."""
    options = scoring.options
    streams = scoring.streams
    states = workspace.states
    slots = workspace.slots
    keys, items, size = workspace.keys[queue], workspace.items[queue], workspace.sizes[queue]
    stack_start = hypothesis_count
    for _ in range(max_pops):
        if size == 0 or keys[0] < workspace.thresholds[queue]:
            break
        edge = workspace.edges[queue, items[0]]
        parent, option = workspace.hypotheses[edge["previous"]], options[edge["option"]]
        reordering_score = option["reordering"][edge["orientation"]]
        score = edge["score"] + option["score"] + reordering_score
        for stream in range(_STREAM_COUNT):
            state, total = to_int64(parent["states"][stream]), 0.0
            for position in range(option["start"], option["end"] + is_final):
                word = streams[stream, position] if position < option["end"] else END
                key = (state << 30 | word) << 2 | stream
                entry = workspace.cache[(key * HASH_MULTIPLIER >> 40) & (len(workspace.cache) - 1)]
                if entry["key"] != key:
                    entry["key"] = key
                    entry["log_probability"], entry["state"] = advance(models[stream], state, word)
                total, state = total + entry["log_probability"], to_int64(entry["state"])
            score += scoring.language_model_weights[stream] * total
            states[stream] = state

        # Recombination uses only the word model's state: inexact, but the beam is more diverse.
        key = (((states[0] << 8 | edge["gap"]) << 8 | edge["end"]) << 16) | edge["mask"]
        if is_final:
            key = 0
            score += option["reordering"][_TO_NEXT_OFFSET + MONOTONE]
            score += scoring.distortion_weight * (edge["gap"] - edge["end"])
        slot = (key * HASH_MULTIPLIER >> 40) & (len(slots) - 1)
        while slots[slot, 1] >= stack_start and slots[slot, 0] != key:
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot, 1] < stack_start:
            slots[slot, 0], slots[slot, 1] = key, hypothesis_count
            workspace.hypotheses[hypothesis_count]["score"] = -np.inf
            workspace.hypotheses[hypothesis_count]["first_arc"] = NO_INDEX
            hypothesis_count += 1
        hypothesis, arc = workspace.hypotheses[slots[slot, 1]], workspace.arcs[arc_count]
        arc["score"] = score
        arc["previous"] = edge["previous"]
        arc["sibling"] = hypothesis["first_arc"]
        arc["step_score"] = score - parent["score"]
        arc["option"], arc["orientation"] = edge["option"], edge["orientation"]
        arc["jump"] = abs(edge["start"] - parent["end"]) + is_final * (edge["gap"] - edge["end"])
        hypothesis["first_arc"] = arc_count
        if score > hypothesis["score"]:
            hypothesis["score"] = score
            hypothesis["future_score"] = edge["future_score"]
            hypothesis["best_arc"] = arc_count
            hypothesis["option"] = edge["option"]
            hypothesis["start"] = edge["start"]
            hypothesis["end"] = edge["end"]
            hypothesis["gap"], hypothesis["mask"] = edge["gap"], edge["mask"]
            for stream in range(_STREAM_COUNT):
                hypothesis["states"][stream] = states[stream]
        arc_count += 1

        edge["option"] += 1
        if edge["option"] < edge["option_end"]:
            next_option = options[edge["option"]]
            next_estimate = next_option["estimate"] + next_option["reordering"][edge["orientation"]]
            replace_top(
                keys,
                items,
                size,
                keys[0] + next_estimate - option["estimate"] - reordering_score,
                items[0],
            )
        else:
            size = remove_top(keys, items, size)
    workspace.sizes[queue], workspace.thresholds[queue] = 0, -np.inf
    return hypothesis_count, arc_count


@kernel
def build_lattice(
    spans: Integers,
    models: tuple[Nodes, ...],
    scoring: ScoringModel,
    beam: BeamSettings,
    workspace: SearchWorkspace,
) -> int:
    """Build a sentence's lattice in `workspace`, and return the final hypothesis's index.

    The initial hypothesis has index 0. `spans[start, length - 1]` is a range of options, which must
    be non-empty for every single word.
    """
    _estimate_future_scores(spans, scoring.options, workspace.future_scores)
    for slot in range(len(workspace.slots)):
        workspace.slots[slot, 1] = NO_INDEX
    initial = workspace.hypotheses[0]
    initial["option"], initial["future_score"] = NO_INDEX, workspace.future_scores[0, len(spans)]
    for stream in range(_STREAM_COUNT):
        initial["states"][stream] = BEGIN_STATE
    stack_start, hypothesis_count, arc_count = to_int64(0), to_int64(1), to_int64(0)
    for covered_count in range(len(spans)):
        # This queue is empty now, so its heap is reused to rank the stack's hypotheses.
        queue = covered_count % _QUEUE_COUNT
        keys, items, size = workspace.keys[queue], workspace.items[queue], to_int64(0)
        for hypothesis_index in range(stack_start, hypothesis_count):
            hypothesis = workspace.hypotheses[hypothesis_index]
            return_score = scoring.distortion_weight * abs(hypothesis["end"] - hypothesis["gap"])
            size = push_item(
                keys,
                items,
                size,
                hypothesis["score"] + hypothesis["future_score"] + return_score,
                hypothesis_index,
            )
        threshold = keys[0] - beam.margin
        for _ in range(min(size, beam.width)):
            if keys[0] < threshold:
                break
            _extend_hypothesis(items[0], covered_count, spans, scoring, beam, workspace)
            size = remove_top(keys, items, size)
        stack_start, is_final = hypothesis_count, covered_count + 1 == len(spans)
        queue = (covered_count + 1) % _QUEUE_COUNT
        hypothesis_count, arc_count = _fill_stack(
            queue, is_final, hypothesis_count, arc_count, models, scoring, beam.max_pops, workspace
        )
    return hypothesis_count - 1
