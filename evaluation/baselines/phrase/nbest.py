"""Extraction of the n best distinct translations from a search lattice."""

from typing import NamedTuple

import numpy as np

from evaluation.arrays import Floats, Integers
from evaluation.baselines.phrase.heap import push_item, remove_top, to_int64
from evaluation.baselines.phrase.search import HASH_MULTIPLIER, NO_INDEX, Records, SearchWorkspace
from evaluation.kernels import kernel

_STEPS_PER_PATH = 1000
# A path suffix: its first arc, the next step, a hash of its words, and its slot in `visited`.
STEP = np.dtype([(name, np.int64) for name in ("arc", "next", "hash", "slot")])


class NBestWorkspace(NamedTuple):
    steps: Records
    visited: Integers  # a hash table of steps
    keys: Floats  # a heap of sidetrack arcs, keyed by score relative to the best path
    items: Integers  # a sidetrack's arc in the low 32 bits, and its next step in the high bits
    path_arcs: Integers  # the arcs of all paths, concatenated


def make_nbest_workspace(word_count: int, nbest_size: int) -> NBestWorkspace:
    capacity = word_count + (nbest_size - 1) * _STEPS_PER_PATH + 1
    return NBestWorkspace(
        np.zeros(capacity + word_count, STEP),
        np.zeros(2 << (capacity + word_count).bit_length(), np.int64),
        np.zeros(capacity),
        np.zeros(capacity, np.int64),
        np.zeros(word_count * nbest_size, np.int64),
    )


@kernel
def extract_best_paths(
    workspace: SearchWorkspace,
    final_hypothesis: int,
    options: Records,
    words: Integers,
    nbest_size: int,
    nbest_workspace: NBestWorkspace,
) -> int:
    """Write up to `nbest_size` paths to `path_arcs`, best first, and return their arc count.

    Paths are traced backwards along the best arcs, and every other incoming arc is queued as a
    sidetrack. A sidetrack is dropped when it reaches a hypothesis that was already visited with the
    same target suffix.
    """
    hypotheses, arcs = workspace.hypotheses, workspace.arcs
    steps, visited, keys, items, path_arcs = nbest_workspace
    step_count, heap_size, arc_count = to_int64(1), to_int64(0), 0
    hypothesis_index, arc, step, loss = final_hypothesis, NO_INDEX, 0, 0.0
    while nbest_size and step_count < len(steps):
        if hypothesis_index != NO_INDEX:
            hypothesis = hypotheses[hypothesis_index]
            arc, sibling = to_int64(hypothesis["best_arc"]), to_int64(hypothesis["first_arc"])
            while sibling != NO_INDEX and nbest_size > 1 and heap_size < len(keys):
                if sibling != arc:
                    key = arcs[sibling]["score"] - hypothesis["score"] - loss
                    heap_size = push_item(keys, items, heap_size, key, step << 32 | sibling)
                sibling = to_int64(arcs[sibling]["sibling"])
        elif heap_size:
            loss, step, arc = -keys[0], items[0] >> 32, items[0] & 0xFFFFFFFF
            heap_size = remove_top(keys, items, heap_size)
        else:
            break

        option, suffix_hash = options[arcs[arc]["option"]], steps[step]["hash"]
        for position in range(option["end"] - 1, option["start"] - 1, -1):
            suffix_hash = (suffix_hash + words[position] + 1) * HASH_MULTIPLIER
            suffix_hash ^= suffix_hash >> 29
        hypothesis_index = to_int64(arcs[arc]["previous"])
        slot = (suffix_hash + hypothesis_index) & (len(visited) - 1)
        while visited[slot]:
            existing = steps[visited[slot]]
            if (
                existing["hash"] == suffix_hash
                and arcs[existing["arc"]]["previous"] == hypothesis_index
            ):
                break
            slot = (slot + 1) & (len(visited) - 1)
        if visited[slot]:
            hypothesis_index = NO_INDEX
            continue
        steps[step_count]["arc"] = arc
        steps[step_count]["next"] = step
        steps[step_count]["hash"] = suffix_hash
        steps[step_count]["slot"], visited[slot], step = slot, step_count, step_count
        step_count += 1
        if hypothesis_index == 0:
            while step:
                path_arcs[arc_count], step = steps[step]["arc"], steps[step]["next"]
                arc_count += 1
            hypothesis_index, nbest_size = NO_INDEX, nbest_size - 1
    for step in range(step_count):
        visited[steps[step]["slot"]] = 0
    return arc_count
