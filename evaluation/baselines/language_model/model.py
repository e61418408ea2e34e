"""A language model over words."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from evaluation.arrays import Floats
from evaluation.baselines import serialization
from evaluation.baselines.language_model.automaton import Nodes, score_spans, score_words
from evaluation.baselines.language_model.mixture import DEFAULT_ORDER, estimate_mixture
from evaluation.baselines.tokenized.vocabulary import Sentences, Vocabulary

FORMAT_VERSION = 1


@dataclass(frozen=True)
class LanguageModel:
    """Scores are natural logarithms. All unseen words share the probability of one rare word.

    In a kernel, start from BEGIN_STATE, call `advance(model.nodes, state, word)` with ids from
    `model.vocabulary.get_ids(words)`, and finish with the word END.
    """

    vocabulary: Vocabulary
    nodes: Nodes
    weights: Floats  # the interpolation weight of each corpus

    @classmethod
    def train(
        cls,
        corpora: Sequence[Sentences],
        dev: Sentences | None = None,
        *,
        order: int = DEFAULT_ORDER,
    ) -> Self:
        """Estimate a model per corpus, and interpolate them to minimize perplexity on `dev`."""
        vocabulary = Vocabulary.from_texts(*corpora)
        texts = [vocabulary.encode_sentences(corpus) for corpus in corpora]
        dev_text = None if dev is None else vocabulary.encode_sentences(dev)
        return cls(vocabulary, *estimate_mixture(texts, len(vocabulary), dev_text, order))

    def score(self, sentences: Sentences) -> Floats:
        """Return the log probability of each sentence, including its END."""
        text = self.vocabulary.encode_sentences(sentences)
        return score_spans(self.nodes, text.ids, text.spans)

    def score_words(self, sentences: Sentences) -> list[Floats]:
        """Return, for each sentence, the log probability of each word and then of END."""
        text = self.vocabulary.encode_sentences(sentences)
        scores = score_words(self.nodes, text.ids, text.spans)
        return np.split(scores, np.cumsum(text.lengths + 1))[:-1]

    def perplexity(self, sentences: Sentences) -> float:
        """Return the per-word perplexity, counting unknown words and sentence ends."""
        event_count = sum(map(len, sentences)) + len(sentences)
        return float(np.exp(-self.score(sentences).sum() / max(event_count, 1)))

    def save(self, directory: Path, name: str = "language_model") -> None:
        metadata = {"words": self.vocabulary.words, "weights": self.weights.tolist()}
        serialization.save_arrays(directory, name, FORMAT_VERSION, metadata, {"nodes": self.nodes})

    @classmethod
    def load(cls, directory: Path, name: str = "language_model") -> Self:
        metadata, arrays = serialization.load_arrays(directory, name, FORMAT_VERSION)
        return cls(Vocabulary(metadata["words"]), arrays["nodes"], np.array(metadata["weights"]))
