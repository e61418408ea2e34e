"""A back-off model as a finite-state automaton for use in kernels.

Each n-gram is a trie node. Nodes are sorted by length and then by key, so a node's children are
contiguous. A state is the node of the longest history suffix that has children.
"""

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Floats, Integers
from evaluation.baselines.tokenized.vocabulary import BEGIN, END
from evaluation.kernels import kernel

# Model files store these field names.
NODE = np.dtype(
    [
        ("word", np.int32),
        ("children", np.int32),  # the first child; the next node's first child ends the range
        ("shorter", np.int32),  # the n-gram without its first word
        ("state", np.int32),  # the state after this n-gram
        ("log_probability", np.float32),
        ("log_backoff", np.float32),
    ]
)
Nodes = NDArray[np.void]

EMPTY_STATE = 0  # no history; the unigram of word w is node 1 + w
BEGIN_STATE = 1 + BEGIN


@kernel
def advance(nodes: Nodes, state: int, word: int) -> tuple[float, int]:
    """Return the natural log probability of `word` in `state`, and the next state."""
    score = 0.0
    matched_node = 1 + word
    while state != EMPTY_STATE:
        child = nodes[state]["children"]
        child_count = nodes[state + 1]["children"] - child
        if child_count > 0:
            while child_count > 1:
                half = child_count >> 1
                child += half if nodes[child + half]["word"] <= word else 0
                child_count -= half
            if nodes[child]["word"] == word:
                matched_node = child
                break
        score += nodes[state]["log_backoff"]
        state = nodes[state]["shorter"]
    return score + nodes[matched_node]["log_probability"], np.int64(nodes[matched_node]["state"])  # type: ignore[return-value]


@kernel
def _write_word_scores(
    nodes: Nodes,
    ids: Integers,
    spans: Integers,
    initial_state: int,
    includes_end: bool,
    scores: Floats,
) -> None:
    score_index = 0
    for row in range(len(spans)):
        state = initial_state
        for token_index in range(spans[row, 0], spans[row, 1] + includes_end):
            scores[score_index], state = advance(
                nodes, state, ids[token_index] if token_index < spans[row, 1] else END
            )
            score_index += 1


def score_words(
    nodes: Nodes, ids: Integers, spans: Integers, *, as_sentences: bool = True
) -> Floats:
    """Return the log probability of each word of each span, concatenated.

    With `as_sentences`, each span starts in BEGIN_STATE and has one more score, for END.
    """
    scores = np.empty(int((spans[:, 1] - spans[:, 0] + as_sentences).sum()))
    _write_word_scores(
        nodes, ids, spans, BEGIN_STATE if as_sentences else EMPTY_STATE, as_sentences, scores
    )
    return scores


def score_spans(
    nodes: Nodes, ids: Integers, spans: Integers, *, as_sentences: bool = True
) -> Floats:
    """Return the log probability of each span."""
    rows = np.repeat(np.arange(len(spans)), spans[:, 1] - spans[:, 0] + as_sentences)
    scores = score_words(nodes, ids, spans, as_sentences=as_sentences)
    return np.bincount(rows, scores, len(spans)).astype(np.float64)
