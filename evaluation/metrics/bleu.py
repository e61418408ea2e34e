"""The statistics of BLEU (Papineni et al., 2002)."""

import numpy as np

from evaluation.arrays import Integers
from evaluation.metrics.formulas import BLEU_ORDER
from evaluation.metrics.ngrams import compute_ngram_totals, count_matches
from evaluation.tokens import References, Tokens


def compute_bleu_statistics(outputs: Tokens, references: References) -> Integers:
    """Return one row per segment, with the columns that `formulas.compute_bleu` reads."""
    matches = count_matches(outputs, references, BLEU_ORDER)
    output_lengths, reference_lengths = outputs.lengths, references.lengths
    length_differences = reference_lengths - output_lengths[:, None]
    # Use the closest reference length, and the shorter one on a tie.
    distances = np.where(
        references.is_present, 2 * np.abs(length_differences) + (length_differences > 0), np.inf
    )
    closest_lengths = reference_lengths[np.arange(len(output_lengths)), distances.argmin(axis=1)]
    return np.column_stack(
        (output_lengths, closest_lengths, matches, compute_ngram_totals(output_lengths, BLEU_ORDER))
    )
