"""A ridge regression from hashed word and character n-grams to labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import lsqr

from evaluation.arrays import Floats
from evaluation.kinds.quality_estimation.baselines.text import ParallelText
from evaluation.metrics.ngrams import compute_ngram_ids, count_remaining_tokens
from evaluation.metrics.tokenizers import CHARACTERS, MTEVAL, Tokenizer

_BUCKET_COUNT = 1 << 17  # hash buckets for each side and tokenizer
_TOKENIZER_ORDERS = ((MTEVAL, 2), (CHARACTERS, 4))
_DAMPING = 3.0


def count_ngrams(text: ParallelText) -> csr_array:
    parts = [
        _build_indicator_matrix(side.lines, tokenizer, order)
        for side in text
        for tokenizer, order in _TOKENIZER_ORDERS
    ]
    return hstack(parts, format="csr")


@dataclass(frozen=True)
class RidgeModel:
    weights: Floats  # the field name is part of a model's file name

    @classmethod
    def from_counts(cls, counts: csr_array, labels: Floats) -> Self:
        """`labels` have mean 0 and variance 1."""
        return cls(lsqr(counts, labels, damp=_DAMPING, atol=1e-3, btol=1e-3)[0])

    def compute_features(self, counts: csr_array) -> Floats:
        return (counts @ self.weights)[:, None]


def _build_indicator_matrix(lines: list[str], tokenizer: Tokenizer, order: int) -> csr_array:
    """Return one L2-normalized row of n-gram indicators for each of `lines`."""
    tokens = tokenizer.tokenize_to_ids(
        line.replace(" ", "_") if tokenizer is CHARACTERS else line for line in lines
    )
    is_within_line = count_remaining_tokens(tokens.spans) > np.arange(order)[:, None]
    row_indices = np.broadcast_to(
        np.repeat(np.arange(len(lines)), tokens.lengths), is_within_line.shape
    )[is_within_line]
    buckets = compute_ngram_ids(tokens.ids, order)[is_within_line] % _BUCKET_COUNT
    matrix = csr_array(
        (np.ones(len(row_indices)), (row_indices, buckets)), shape=(len(lines), _BUCKET_COUNT)
    )
    nonzero_counts = np.diff(matrix.indptr)
    matrix.data = np.repeat(np.maximum(nonzero_counts, 1) ** -0.5, nonzero_counts)
    return matrix
