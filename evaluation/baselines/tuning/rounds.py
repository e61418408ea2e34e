"""The tuning loop, which alternates decoding and optimization."""

from collections.abc import Callable

import numpy as np

from evaluation.arrays import Floats
from evaluation.baselines.base import ProgressCallback
from evaluation.baselines.tuning.expected_bleu import optimize_weights
from evaluation.baselines.tuning.pool import CandidatePool, NBest
from evaluation.metrics.formulas import compute_bleu
from evaluation.tokens import References

DEFAULT_ROUND_COUNT = 5


def tune(
    decode: Callable[[Floats], NBest],
    references: References,
    initial: Floats,
    *,
    rounds: int = DEFAULT_ROUND_COUNT,
    report: ProgressCallback = lambda progress, stage: None,
) -> Floats:
    """Return the weights that maximize BLEU over all candidates that `decode` returns.

    `initial` is also the prior: the smaller the dev set, the closer the result stays to it.
    """
    pool = CandidatePool(references, len(initial))
    weights = initial
    for round_index in range(rounds):
        nbest = decode(weights)
        if not len(nbest.segments):
            break
        statistics = pool.add_candidates(nbest)
        order = np.lexsort((-(nbest.features @ weights), nbest.segments))
        best_indices = order[np.unique(nbest.segments[order], return_index=True)[1]]
        score = compute_bleu(statistics[best_indices].sum(axis=0, keepdims=True))[0]
        report(
            round_index / rounds,
            f"Tuning, round {round_index + 1} of {rounds}: dev BLEU {score:.2f}",
        )
        weights = optimize_weights(pool, weights, initial)
    return weights
