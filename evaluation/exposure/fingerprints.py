"""Hashed keys of references and of public files, and the overlap between the two."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import batched
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Integers, Mask

# Increment it when any kind's keys change: sites cache fingerprints under this number.
VERSION = 1

type Hashes = NDArray[np.uint64]


class Fragment(NamedTuple):
    key: str
    weight: int
    is_distinctive: bool  # too specific to occur in unrelated data


class Secret(NamedTuple):
    """One reference segment. Any one of `keys` reveals it, and so do all `fragments` together."""

    keys: Sequence[str]
    fragments: Sequence[Fragment]
    is_distinctive: bool


class Overlap(NamedTuple):
    segment_count: int  # segments that are revealed in full
    share: float  # of the reference's weight; repeated fragments count once
    distinctive_share: float


class OverlapLimits(NamedTuple):
    """The largest overlap that is incidental. benchmarks/exposure.py measures real corpora."""

    share: float = 0.5
    distinctive_share: float = 0.2
    output_share: float = 0.8  # for one system's output, which matches by being correct


def hash_keys(keys: Iterable[str]) -> Hashes:
    blocks = [
        b"".join(blake2b(key.encode(errors="replace"), digest_size=8).digest() for key in block)
        for block in batched(keys, 100_000, strict=False)
    ]
    return np.frombuffer(b"".join(blocks), "<u8")


def build_index(keys: Iterable[str]) -> Hashes:
    """Return the sorted, distinct hashes of a public file's `keys`."""
    hashes = np.sort(hash_keys(keys))
    return np.concatenate([hashes[:1], hashes[1:][hashes[1:] != hashes[:-1]]])


def search_index(index: Hashes, hashes: Hashes) -> Mask:
    if not len(index):
        return np.zeros(len(hashes), bool)
    return index.take(index.searchsorted(hashes), mode="clip") == hashes


@dataclass(frozen=True)
class ReferenceFingerprint:
    """The hashed keys of one reference. Sites cache these fields by name; see `VERSION`."""

    hashes: Hashes  # of all fragments, then of all keys
    segment_indices: Integers  # one for each hash
    weights: Integers  # one for each fragment; 0 for a repetition
    distinctive_fragments: Mask
    distinctive_segments: Mask

    @classmethod
    def from_secrets(cls, secrets: Iterable[Secret]) -> Self:
        nonempty_secrets = [secret for secret in secrets if secret.fragments]
        fragments = [fragment for secret in nonempty_secrets for fragment in secret.fragments]
        keys = [key for secret in nonempty_secrets for key in secret.keys]
        hashes = hash_keys([*(fragment.key for fragment in fragments), *keys])
        weights = np.zeros(len(fragments), np.int64)
        first_indices = np.unique(hashes[: len(fragments)], return_index=True)[1]
        weights[first_indices] = [fragments[index].weight for index in first_indices]
        counts = [len(secret.fragments) for secret in nonempty_secrets] + [
            len(secret.keys) for secret in nonempty_secrets
        ]
        return cls(
            hashes=hashes,
            segment_indices=np.tile(np.arange(len(nonempty_secrets)), 2).repeat(
                np.array(counts, np.int64)
            ),
            weights=weights,
            distinctive_fragments=np.array(
                [fragment.is_distinctive for fragment in fragments], bool
            ),
            distinctive_segments=np.array(
                [secret.is_distinctive for secret in nonempty_secrets], bool
            ),
        )

    def measure_overlap(self, match_mask: Mask) -> Overlap:
        """`match_mask` marks the `hashes` that occur in the public files."""
        matched_fragments, matched_keys = np.split(match_mask, [len(self.weights)])
        fragment_segments, key_segments = np.split(self.segment_indices, [len(self.weights)])
        revealed_segments = np.ones(len(self.distinctive_segments), bool)
        revealed_segments[fragment_segments[~matched_fragments]] = False
        revealed_segments[key_segments[matched_keys]] = True
        is_revealed = revealed_segments[fragment_segments]
        is_revealed |= matched_fragments & self.distinctive_fragments
        is_distinctive = self.distinctive_segments[fragment_segments]
        total_weight = max(int(self.weights.sum()), 1)
        return Overlap(
            segment_count=int(revealed_segments.sum()),
            share=int(self.weights[is_revealed].sum()) / total_weight,
            distinctive_share=int(self.weights[is_revealed & is_distinctive].sum()) / total_weight,
        )
