"""The phrase table, with its reordering model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Floats, Integers, Mask
from evaluation.baselines.alignment import Alignment
from evaluation.baselines.language_model.kneser_ney import compute_discounts
from evaluation.baselines.phrase.extraction import MAX_PHRASE_LENGTH, extract_phrase_pairs
from evaluation.baselines.phrase.features import (
    DEFAULT_WEIGHTS,
    ORIENTATIONS,
    TABLE_COLUMNS,
    TABLE_FEATURES,
)
from evaluation.baselines.tokenized.ngrams import ABSENT, find_ngrams, index_ngrams
from evaluation.tokens import Tokens

MAX_TRANSLATIONS = 40
_ORIENTATION_PSEUDOCOUNT = 2.0  # the pseudocount of the back-off estimate


@dataclass(frozen=True)
class PhraseTable:
    """Source phrases form a trie. A translation is a span of the target training text.

    The field names are also file names in a model directory.
    """

    keys: Integers  # of the source n-grams, concatenated by length
    key_starts: Integers  # the offset in `keys` of each length
    first_pair: Integers  # the pairs of source n-gram g are `first_pair[g] : first_pair[g + 1]`
    spans: NDArray[np.int32]
    features: NDArray[np.float16]
    reordering: NDArray[np.float16]  # log probabilities: from_previous, then to_next

    def find_phrases(self, text: Tokens) -> Integers:
        """Return the source n-gram id at each [position, length - 1] of `text`, or ABSENT."""
        levels = np.split(self.keys, self.key_starts[1:])
        ngram_ids = np.column_stack(list(find_ngrams(text, len(levels[0]), levels)))
        return np.where(ngram_ids == ABSENT, ABSENT, ngram_ids + self.key_starts)

    def get_translatable_mask(self) -> Mask:
        return np.diff(self.first_pair[: self.key_starts[1] + 1]) > 0


def build_table(alignment: Alignment, corpus_fit: Floats) -> PhraseTable:
    """`corpus_fit` is, per target token, its corpus's dev weight over its fraction of tokens."""
    occurrences = extract_phrase_pairs(alignment)
    vocabulary_size = len(alignment.vocabulary)
    levels, sources = _index_phrases(
        alignment.source, vocabulary_size, occurrences["source"], occurrences["source_length"]
    )
    targets = _index_phrases(
        alignment.target, vocabulary_size, occurrences["target"], occurrences["target_length"]
    )[1]
    source_features = _compute_token_features(alignment.swap_sides())
    target_features = _compute_token_features(alignment)

    # A pair is represented by its occurrence with the highest lexical weight.
    keys = sources * (targets.max(initial=0) + 1) + targets
    order = np.lexsort((-_sum_over_spans(target_features["lexical"], occurrences, "target"), keys))
    occurrences = occurrences[order]
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    counts = np.diff(starts, append=len(occurrences))
    pairs, sources, targets = occurrences[starts], sources[order[starts]], targets[order[starts]]
    del keys, order

    columns = {
        "target given source": _estimate_phrase_probabilities(counts, targets, sources),
        "source given target": _estimate_phrase_probabilities(counts, sources, targets),
        "lexical target given source": _sum_over_spans(target_features["lexical"], pairs, "target"),
        "lexical source given target": _sum_over_spans(source_features["lexical"], pairs, "source"),
        "words": pairs["target_length"],
        "phrases": 1,
        "seen once": counts == 1,
        "seen twice or less": counts <= 2,
        "rarity": counts**-0.5,
        "unlinked source words": _sum_over_spans(source_features["unlinked"], pairs, "source"),
        "unlinked target words": _sum_over_spans(target_features["unlinked"], pairs, "target"),
        "copied words": _sum_over_spans(target_features["copied"], pairs, "target"),
        "corpus fit": np.log(np.add.reduceat(corpus_fit[occurrences["target"]], starts) / counts),
    }
    features = np.empty((len(pairs), len(TABLE_FEATURES)), np.float16)
    for column, name in enumerate(TABLE_FEATURES):
        features[:, column] = columns.pop(name)
    reordering = np.hstack(
        [
            _estimate_orientations(occurrences[side], counts, sources, targets)
            for side in ("from_previous", "to_next")
        ]
    )

    pruning_scores = features[:, 0] + features @ DEFAULT_WEIGHTS[TABLE_COLUMNS].astype(np.float32)
    retained_indices = select_top_per_group(sources, pruning_scores, MAX_TRANSLATIONS)
    key_starts = np.cumsum([0, *map(len, levels)])
    first_pair = np.searchsorted(sources[retained_indices], np.arange(key_starts[-1] + 1))
    spans = np.column_stack((pairs["target"], pairs["target"] + pairs["target_length"]))
    return PhraseTable(
        np.concatenate(levels),
        key_starts[:-1],
        first_pair,
        spans[retained_indices],
        features[retained_indices],
        reordering[retained_indices],
    )


def select_top_per_group(groups: Integers, scores: NDArray[np.floating], limit: int) -> Integers:
    """Return the indices of each group's `limit` highest scores, by group and then best first."""
    order = np.lexsort((-scores, groups))
    sorted_groups = groups[order]
    return order[np.arange(len(order)) - np.searchsorted(sorted_groups, sorted_groups) < limit]


def _index_phrases(
    text: Tokens, vocabulary_size: int, starts: Integers, lengths: Integers
) -> tuple[list[Integers], Integers]:
    """Return the n-gram keys of `text` by length, and the n-gram id of each (start, length)."""
    levels: list[Integers] = []
    phrase_ids = np.empty(len(starts), np.int64)
    for length, (keys, ngram_ids) in enumerate(
        index_ngrams(text, vocabulary_size, MAX_PHRASE_LENGTH), start=1
    ):
        has_length = lengths == length
        phrase_ids[has_length] = sum(map(len, levels)) + ngram_ids[starts[has_length]]
        levels.append(keys)
    return levels, phrase_ids


def _compute_token_features(alignment: Alignment) -> dict[str, Floats]:
    """Return features per target token. They are additive, as no link leaves a phrase pair."""
    is_copy = (
        alignment.source.ids[alignment.source_indices]
        == alignment.target.ids[alignment.target_indices]
    )
    return {
        "lexical": np.log(alignment.compute_lexical_weights()),
        "unlinked": (alignment.count_target_links() == 0).astype(float),
        "copied": np.bincount(alignment.target_indices, is_copy, len(alignment.target.ids)),
    }


def _sum_over_spans(values: Floats, occurrences: NDArray[np.void], side: str) -> Floats:
    sums = np.append(0, np.cumsum(values))
    return sums[occurrences[side] + occurrences[f"{side}_length"]] - sums[occurrences[side]]


def _estimate_phrase_probabilities(
    counts: Integers, phrases: Integers, conditions: Integers
) -> Floats:
    """Return Kneser-Ney smoothed log probabilities (Foster, Kuhn and Johnson, 2006)."""
    discounts = compute_discounts(counts)
    backoff_counts = (
        np.bincount(conditions, discounts)[conditions]
        * np.bincount(phrases)[phrases]
        / max(len(counts), 1)
    )
    return np.log(
        (counts - discounts + backoff_counts) / np.bincount(conditions, counts)[conditions]
    )


def _estimate_orientations(
    observed: Integers, counts: Integers, sources: Integers, targets: Integers
) -> NDArray[np.float16]:
    """Return each pair's log probabilities, smoothed by its two phrases' (Chen et al., 2013)."""
    pair_indices = np.repeat(np.arange(len(counts)), counts)
    result = np.empty((len(counts), len(ORIENTATIONS)), np.float16)
    for orientation in range(len(ORIENTATIONS)):
        orientation_counts = np.bincount(
            pair_indices[observed == orientation], minlength=len(counts)
        )
        global_probability = (orientation_counts.sum() + 1) / (len(observed) + len(ORIENTATIONS))
        by_source, by_target = (
            _smooth_with_prior(
                global_probability,
                np.bincount(phrases, orientation_counts),
                np.bincount(phrases, counts),
            )[phrases]
            for phrases in (sources, targets)
        )
        result[:, orientation] = np.log(
            _smooth_with_prior((by_source + by_target) / 2, orientation_counts, counts)
        )
    return result


def _smooth_with_prior(
    prior: Floats | float, counts: Integers | Floats, totals: Integers | Floats
) -> Floats:
    return (counts + _ORIENTATION_PSEUDOCOUNT * prior) / (totals + _ORIENTATION_PSEUDOCOUNT)
