"""Translation edit rate (Snover et al., 2006): its statistics and its edit trace."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evaluation.arrays import Floats, Integers
from evaluation.metrics import edit_search
from evaluation.tokens import References, Tokens, require_aligned

type Operation = Literal["match", "substitute", "delete", "insert"]
_OPERATIONS: tuple[Operation, ...] = ("match", "substitute", "delete", "insert")


@dataclass(frozen=True, slots=True)
class Edit:
    """One edit operation. `output` and `reference` are word indices before any shift."""

    operation: Operation
    output: int | None  # None for "insert"
    reference: int | None  # None for "delete"


@dataclass(frozen=True)
class Alignment:
    """`trace` is in the reference's order, so shifted output words are out of sequence."""

    trace: list[Edit]
    shifts: int
    edits: int  # shifts included


def compute_ter_statistics(outputs: Tokens, references: References) -> Floats:
    """Return one row per segment: the minimum edit count and the mean reference length."""
    require_aligned(outputs, references)
    segment_indices = np.nonzero(references.is_present)[0]
    flat_references = Tokens(references.ids, references.spans[references.is_present])
    edit_counts = np.full(references.is_present.shape, np.inf)
    edit_counts[references.is_present] = _run_edit_search(
        outputs.select_segments(segment_indices), flat_references
    )[0].sum(axis=1)
    return np.column_stack((edit_counts.min(axis=1), references.mean_lengths))


def align(output: Sequence[Hashable], reference: Sequence[Hashable]) -> Alignment:
    """Return TER's word alignment and edit trace for one pair of tokenized segments."""
    word_ids: dict[Hashable, int] = {}
    edit_counts, permutation, steps = _run_edit_search(
        *(
            Tokens.from_ids([[word_ids.setdefault(word, len(word_ids)) for word in words]])
            for words in (output, reference)
        )
    )
    output_indices, reference_indices = iter(permutation.tolist()), iter(range(len(reference)))
    trace = [
        Edit(
            _OPERATIONS[step],
            None if step == edit_search.INSERT else next(output_indices),
            None if step == edit_search.DELETE else next(reference_indices),
        )
        for step in reversed(steps.tolist())
    ]
    shift_count, word_edit_count = edit_counts[0].tolist()
    return Alignment(trace, shift_count, shift_count + word_edit_count)


def _run_edit_search(outputs: Tokens, references: Tokens) -> tuple[Integers, Integers, Integers]:
    edit_counts = np.empty((len(outputs.spans), 2), np.int64)
    permutation = np.empty(outputs.lengths.max(initial=0), np.int64)
    steps = np.empty(len(permutation) + references.lengths.max(initial=0), np.int64)
    step_count = edit_search.search_edits(
        outputs.ids,
        outputs.spans,
        references.ids,
        references.spans,
        edit_counts,
        permutation,
        steps,
    )
    return edit_counts, permutation, steps[:step_count]
