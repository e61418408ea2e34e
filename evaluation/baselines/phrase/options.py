"""The translation options for each span of a batch of sentences."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.arrays import Floats, Integers, Mask
from evaluation.baselines.language_model.automaton import score_spans
from evaluation.baselines.phrase.estimates import ModelEstimates
from evaluation.baselines.phrase.extraction import MAX_PHRASE_LENGTH
from evaluation.baselines.phrase.features import PAIR_FEATURES, TABLE_COLUMNS
from evaluation.baselines.phrase.streams import WORD_STREAM
from evaluation.baselines.tokenized.ngrams import ABSENT
from evaluation.baselines.tokenized.vocabulary import RESERVED_ID_COUNT, Sentences, Vocabulary
from evaluation.tokens import Tokens, build_consecutive_spans

type WordPredicate = Callable[[str], bool]

_UNKNOWN_WORD_FEATURES = {"words": 1, "phrases": 1, "guesses": 1}
_UNKNOWN_WORD_REORDERING = np.log([0.7, 0.1, 0.1, 0.1] * 2)


class UnknownWordOption(NamedTuple):
    """A translation of a word that is not in the phrase table."""

    source: str
    target: str
    features: Mapping[str, float]


# Must return at least one option for each word.
type UnknownWordTranslator = Callable[[Sequence[str]], Iterable[UnknownWordOption]]


def make_copy_options(words: Sequence[str]) -> list[UnknownWordOption]:
    return [UnknownWordOption(word, word, {}) for word in words]


@dataclass(frozen=True)
class TranslationOptions:
    """Spans with the same words share a group of options."""

    sentences: Integers  # the span of each sentence among the batch's tokens
    span_groups: Integers  # the group of the span at [position, length - 1]
    groups: Integers  # of each option
    spans: Integers  # of each option, in `streams` and `outputs`
    streams: Integers
    outputs: Integers  # indices into `words`
    words: list[str]
    features: NDArray[np.float32]
    reordering: NDArray[np.float32]
    language_model_scores: Floats  # each language model's context-free score of each option


def collect_options(
    sentences: Sentences,
    estimates: ModelEstimates,
    is_verbatim: WordPredicate | None = None,
    translate_unknown: UnknownWordTranslator = make_copy_options,
) -> TranslationOptions:
    vocabulary, table, streams = estimates.vocabulary, estimates.table, estimates.streams
    tokens = list(chain.from_iterable(sentences))
    text = _apply_lowercase_fallback(
        tokens, vocabulary.encode_sentences(sentences), estimates, is_verbatim
    )
    span_groups, groups, pair_indices = _find_phrase_pairs(text, estimates, is_verbatim)

    unknown_positions = np.flatnonzero(~np.isin(span_groups[:, 0], groups))
    unknown_vocabulary = Vocabulary(tokens[position] for position in unknown_positions)
    first_group = span_groups.max(initial=0)
    span_groups[unknown_positions, 0] = first_group + unknown_vocabulary.get_ids(
        tokens[position] for position in unknown_positions
    )
    verbatim_words = set(filter(is_verbatim, unknown_vocabulary.words)) if is_verbatim else set()
    unknown_options = [
        *make_copy_options(sorted(verbatim_words)),
        *translate_unknown(
            [word for word in unknown_vocabulary.words if word not in verbatim_words]
        ),
    ]
    unknown_targets = [option.target for option in unknown_options]

    table_streams = streams.text[:, expand_spans(table.spans[pair_indices])]
    option_streams = np.ascontiguousarray(
        np.hstack((table_streams, streams.by_word[:, vocabulary.get_ids(unknown_targets)])),
        np.int64,
    )
    spans = build_consecutive_spans(
        np.append(np.diff(table.spans[pair_indices]), np.ones(len(unknown_options), int))
    )
    target_ids, outputs = np.unique(table_streams[WORD_STREAM], return_inverse=True)
    features = np.zeros((len(spans), len(PAIR_FEATURES)), np.float32)
    features[: len(pair_indices), TABLE_COLUMNS] = table.features[pair_indices]
    for row, option in enumerate(unknown_options, len(pair_indices)):
        for name, value in {**_UNKNOWN_WORD_FEATURES, **option.features}.items():
            features[row, PAIR_FEATURES.index(name)] = value
    reordering = (
        table.reordering[pair_indices],
        np.tile(_UNKNOWN_WORD_REORDERING, (len(unknown_options), 1)),
    )
    language_model_scores = [
        score_spans(nodes, ids, spans, as_sentences=False)
        for nodes, ids in zip(streams.models, option_streams, strict=True)
    ]
    return TranslationOptions(
        text.spans,
        span_groups,
        np.append(
            groups,
            first_group + unknown_vocabulary.get_ids(option.source for option in unknown_options),
        ),
        spans,
        option_streams,
        np.append(outputs, len(target_ids) + np.arange(len(unknown_options))),
        [vocabulary[word] for word in target_ids.tolist()] + unknown_targets,
        features,
        np.vstack(reordering, dtype=np.float32),
        np.column_stack(language_model_scores),
    )


def expand_spans(spans: NDArray[np.integer]) -> Integers:
    """Return the concatenated index ranges of `spans`."""
    lengths = spans[:, 1] - spans[:, 0]
    return np.repeat(spans[:, 1] - np.cumsum(lengths), lengths) + np.arange(lengths.sum())


def _apply_lowercase_fallback(
    tokens: list[str], text: Tokens, estimates: ModelEstimates, is_verbatim: WordPredicate | None
) -> Tokens:
    """Replace each untranslatable word of `text` with its lowercase form, if translatable."""
    ids, has_translation = text.ids.copy(), estimates.table.get_translatable_mask()
    for position in np.flatnonzero(~has_translation[ids]):
        lowercase_id = estimates.vocabulary.ids.get(tokens[position].lower())
        if (
            lowercase_id
            and has_translation[lowercase_id]
            and not (is_verbatim and is_verbatim(tokens[position]))
        ):
            ids[position] = lowercase_id
    return Tokens(ids, text.spans)


def _find_phrase_pairs(
    text: Tokens, estimates: ModelEstimates, is_verbatim: WordPredicate | None
) -> tuple[Integers, Integers, Integers]:
    """Return each span's group, and the group and table row of each usable phrase pair."""
    table = estimates.table
    phrase_ids = table.find_phrases(text)
    distinct_ids, first_indices, span_groups = np.unique(
        phrase_ids, return_index=True, return_inverse=True
    )
    is_present = distinct_ids[:, None] != ABSENT
    ranges = table.first_pair[distinct_ids[:, None] + np.array([0, 1])] * is_present
    pair_indices = expand_spans(ranges)
    groups = np.repeat(np.arange(len(distinct_ids)), ranges[:, 1] - ranges[:, 0])
    if is_verbatim:
        starts, lengths = np.divmod(first_indices[groups], MAX_PHRASE_LENGTH)
        sources = Tokens(text.ids, np.column_stack((starts, starts + lengths + 1)))
        spans = table.spans[pair_indices]
        words = estimates.streams.text[WORD_STREAM, expand_spans(spans)]
        targets = Tokens.from_lengths(words, spans[:, 1] - spans[:, 0])
        is_preserved = _preserves_verbatim_words(
            sources, targets, estimates.vocabulary, is_verbatim
        )
        pair_indices, groups = pair_indices[is_preserved], groups[is_preserved]
    return span_groups.reshape(phrase_ids.shape), groups, pair_indices


def _preserves_verbatim_words(
    sources: Tokens, targets: Tokens, vocabulary: Vocabulary, is_verbatim: WordPredicate
) -> Mask:
    """Return whether each source and its target have the same multiset of verbatim words."""
    words = np.flatnonzero(np.bincount(np.append(sources.ids, targets.ids)))
    verbatim_ids = [
        word
        for word in words.tolist()
        if word >= RESERVED_ID_COUNT and is_verbatim(vocabulary[word])
    ]
    hashes = np.zeros(len(vocabulary), np.int64)
    hashes[verbatim_ids] = np.random.default_rng(0).integers(1 << 62, size=len(verbatim_ids))
    source_sums, target_sums = (
        np.diff(np.append(0, np.cumsum(hashes[side.ids]))[side.spans])
        for side in (sources, targets)
    )
    return (source_sums == target_sums).ravel()
