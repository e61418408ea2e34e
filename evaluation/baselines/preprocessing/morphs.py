"""Morfessor Baseline, and the Morfessor+ rules that undo some of its splits."""

import random
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import ClassVar, Self

import morfessor

from evaluation.baselines.base import ProgressCallback
from evaluation.baselines.preprocessing.sentences import (
    JOINER,
    Sentences,
    is_word,
    replace_word,
    rewrite_tokens,
    strip_joiners,
)
from evaluation.baselines.recipe import MorfessorSettings

MAX_WORD_LENGTH = 60  # longer words are not split
MAX_TRAINING_WORDS = 100_000  # the most frequent types; training time grows with this
_MAX_EPOCHS = 6
_MIN_RELATIVE_GAIN = 0.005  # per epoch, as a fraction of the model's cost

morfessor.utils.show_progress_bar = False


@dataclass(frozen=True)
class MorfessorModel:
    """The field names are keys in model files."""

    STORED_KEY: ClassVar[str] = "Morphs"

    counts: dict[str, int]  # by morph

    @classmethod
    def from_word_counts(
        cls,
        word_counts: Mapping[str, int],
        *,
        corpus_weight: float = 1.0,
        annotations: Mapping[str, Sequence[Sequence[str]]] | None = None,
        report_progress: ProgressCallback = lambda fraction, stage: None,
    ) -> Self:
        """Train on word types. `word_counts` only selects the `MAX_TRAINING_WORDS` to use.

        A higher `corpus_weight` gives fewer splits. `annotations`, the gold segmentations of some
        words, make training semi-supervised.
        """
        valid_counts = Counter(
            {word: count for word, count in word_counts.items() if 0 < len(word) <= MAX_WORD_LENGTH}
        )
        if not valid_counts:
            return cls({})
        model = morfessor.BaselineModel(corpusweight=corpus_weight, use_skips=True)
        cost = model.load_data(
            (1, word) for word, _ in valid_counts.most_common(MAX_TRAINING_WORDS)
        )
        if annotations:
            model.set_annotations(annotations)
            cost = float("inf")
        with _use_fixed_seed():
            for epoch in range(_MAX_EPOCHS):
                report_progress(epoch / _MAX_EPOCHS, f"training Morfessor, epoch {epoch + 1}")
                previous_cost, (_, cost) = cost, model.train_batch(max_epochs=1)
                if previous_cost - cost < _MIN_RELATIVE_GAIN * cost:
                    break
        return cls(dict(model.get_constructions()))

    def segment_word(self, word: str) -> list[str]:
        """Return the most probable morphs. Their concatenation is always `word`."""
        if not self.counts or not 1 < len(word) <= MAX_WORD_LENGTH:
            return [word]
        return self._model.viterbi_segment(word)[0]

    @cached_property
    def _model(self) -> morfessor.BaselineModel:
        model = morfessor.BaselineModel()
        model.load_data((count, morph) for morph, count in self.counts.items())
        return model


def merge_morphs(
    morphs: Sequence[str], *, keep_length: int, prefixes: Collection[str]
) -> list[str]:
    """Morfessor+: rejoin words of up to `keep_length` letters, and reattach `prefixes`."""
    if sum(map(len, morphs)) <= keep_length:
        return ["".join(morphs)]
    merged_morphs = list(morphs[:1])
    for previous, morph in pairwise(morphs):
        if previous in prefixes:
            merged_morphs[-1] += morph
        else:
            merged_morphs.append(morph)
    return merged_morphs


def train_morfessor(
    sentences: Sentences, settings: MorfessorSettings, report_progress: ProgressCallback
) -> MorfessorModel:
    word_counts: Counter[str] = Counter()
    for token, count in Counter(chain.from_iterable(sentences)).items():
        if is_word(strip_joiners(token)):
            word_counts[strip_joiners(token).lower()] += count
    return MorfessorModel.from_word_counts(
        word_counts, corpus_weight=settings.corpus_weight, report_progress=report_progress
    )


def segment_sentences(
    sentences: Sentences, model: MorfessorModel, settings: MorfessorSettings
) -> Sentences:
    """Split words as in `Etxe ￭aren`, in any letter case. `detokenize_sentence` rejoins them."""

    def split_token(token: str) -> list[str]:
        word = strip_joiners(token)
        if not is_word(word) or len(word.lower()) != len(word):
            return [token]
        boundaries = accumulate(map(len, model.segment_word(word.lower())), initial=0)
        morphs = [word[start:end] for start, end in pairwise(boundaries)]
        if settings.plus:
            morphs = merge_morphs(
                morphs, keep_length=settings.keep_length, prefixes=settings.prefixes
            )
        return replace_word(token, [morphs[0], *(JOINER + morph for morph in morphs[1:])])

    return rewrite_tokens(sentences, split_token)


@contextmanager
def _use_fixed_seed() -> Iterator[None]:
    """`morfessor` uses the global `random` state, so seed it and then restore it."""
    state = random.getstate()
    random.seed(0)
    try:
        yield
    finally:
        random.setstate(state)
