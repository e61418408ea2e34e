"""Joint expectation maximization for both alignment directions."""

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Floats, Integers
from evaluation.baselines.alignment.cells import AlignmentGrids, build_grids, index_word_pairs
from evaluation.baselines.alignment.expectation import (
    MAX_WORDS,
    ZERO_JUMP_INDEX,
    ParameterTable,
    accumulate_expected_counts,
)
from evaluation.baselines.alignment.links import Alignment
from evaluation.baselines.alignment.symmetrization import symmetrize_links
from evaluation.baselines.tokenized.vocabulary import Sentences, Vocabulary, require_parallel

__all__ = ["MAX_WORDS", "align"]

MODEL_ONE_ITERATIONS = 3
HMM_ITERATIONS = 4
# One model is trained on words truncated to each length. Stems merge a rare word's inflections.
STEM_LENGTHS = (4, 100)
_IDENTICAL_WORD_PSEUDOCOUNT = 0.5
_COUNT_FLOOR = 1e-9
_SMOOTHING = 0.1  # keeps a rare word from aligning to many words
_JUMP_FLOOR = 0.002


def align(sources: Sentences, targets: Sentences) -> Alignment:
    """Align each sentence pair, ignoring case. Pairs longer than MAX_WORDS get no links."""
    require_parallel(sources, targets)
    vocabulary = Vocabulary.from_texts(sources, targets)
    source, target = vocabulary.encode_sentences(sources), vocabulary.encode_sentences(targets)
    grids = build_grids(source, target, MAX_WORDS)
    posteriors = np.zeros((grids.cell_count, 2), np.float32)
    for stem_length in STEM_LENGTHS:
        stems = [word.lower()[:stem_length] for word in vocabulary.words]
        stem_ids = Vocabulary(stems).translate_ids(stems)
        _train_models(
            grids, stem_ids[source.ids], stem_ids[target.ids], len(vocabulary), posteriors
        )
    posteriors /= len(STEM_LENGTHS)
    return Alignment(vocabulary, source, target, *symmetrize_links(grids, posteriors))


def _train_models(
    grids: AlignmentGrids,
    source: Integers,
    target: Integers,
    vocabulary_size: int,
    posteriors: NDArray[np.float32],
) -> None:
    """Train Model 1 and then the HMM, and add the last iteration's result to `posteriors`."""
    cell_pair_ids, pair_source, pair_target = index_word_pairs(grids, source, target)
    prior = _COUNT_FLOOR + _IDENTICAL_WORD_PSEUDOCOUNT * (pair_source == pair_target)
    jumps = 1 / (1 + np.abs(np.arange(-ZERO_JUMP_INDEX, ZERO_JUMP_INDEX + 1) - 1.0))
    tables = (ParameterTable(1 + prior, np.ones(vocabulary_size), jumps),) * 2
    workspace = np.empty((5, len(jumps), len(jumps)))
    schedule = [False] * MODEL_ONE_ITERATIONS + [True] * HMM_ITERATIONS
    for iteration, use_hmm in enumerate(schedule, start=1):
        pair_counts = prior.copy()
        forward, backward = (
            ParameterTable(pair_counts, np.zeros(vocabulary_size), np.zeros(len(jumps)))
            for _ in tables
        )
        output_posteriors = posteriors if iteration == len(schedule) else posteriors[:0]
        accumulate_expected_counts(
            grids,
            cell_pair_ids,
            source,
            target,
            tables,
            (forward, backward),
            use_hmm,
            output_posteriors,
            workspace,
        )
        tables = (
            _estimate_parameters(forward, pair_source, tables[0].jumps),
            _estimate_parameters(backward, pair_target, tables[1].jumps),
        )


def _estimate_parameters(
    counts: ParameterTable, conditions: Integers, old_jumps: Floats
) -> ParameterTable:
    pairs = counts.pairs / (np.bincount(conditions, counts.pairs)[conditions] + _SMOOTHING)
    unlinked = (counts.unlinked + _COUNT_FLOOR) / (counts.unlinked.sum() + 1)
    jumps = counts.jumps * old_jumps
    if not jumps.any():
        return ParameterTable(pairs, unlinked, old_jumps)
    return ParameterTable(pairs, unlinked, jumps / jumps.sum() + _JUMP_FLOOR)
