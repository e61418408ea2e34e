"""Translation scores for any number of outputs, against references prepared once."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, pairwise

import numpy as np

from evaluation.arrays import Floats, Mask
from evaluation.errors import InputError
from evaluation.limits import check_lengths
from evaluation.metrics.base import Score, Statistics
from evaluation.metrics.declaration import TranslationMetric
from evaluation.metrics.languages import require_supported_metrics
from evaluation.metrics.token_views import TokenView
from evaluation.metrics.translation import DEFAULT_METRICS, METRICS
from evaluation.tokens import References

# Tokens take ten bytes per character, so both limits bound memory.
_BLOCK_CHARACTERS = 1_000_000  # tokenized at a time
_MAX_CACHED_CHARACTERS = 10_000_000  # larger references are tokenized again for each output
_ALL_ROWS = slice(None)


class Scorer:
    """`references` holds one stream of segments for each reference, as in sacreBLEU.

    Strings are scored unmodified. A reference that is None or blank is absent where another has
    text. A scorer is immutable after construction, so threads may share it.
    """

    def __init__(
        self,
        references: Sequence[Sequence[str | None]],
        lang: str = "",
        metrics: Sequence[str] = DEFAULT_METRICS,
        cased: bool = False,
    ) -> None:
        names = [metrics] if isinstance(metrics, str) else metrics
        require_supported_metrics(lang, names)
        texts, self._is_present = interleave_references(references)
        shape = self._is_present.shape
        self._reference_texts = np.array(texts, object).reshape(shape)
        self._character_counts = np.reshape(list(map(len, texts)), shape).sum(axis=1)

        self._metrics = [METRICS[name] for name in dict.fromkeys(names)]
        self._views_by_metric = {
            metric.name: [
                TokenView(get_tokenizer(lang), cased or metric.is_always_cased)
                for get_tokenizer in metric.tokenizers
            ]
            for metric in self._metrics
        }
        self._views = set(chain.from_iterable(self._views_by_metric.values()))
        self._reference_cache: dict[TokenView, References] = {}
        if self._character_counts.sum() <= _MAX_CACHED_CHARACTERS:
            self._reference_cache = {view: self._tokenize_references(view) for view in self._views}
        self._statistics_functions = {
            metric.name: self._bind_statistics_function(metric) for metric in self._metrics
        }
        self.signatures = {metric.name: self._format_signature(metric) for metric in self._metrics}

    def score(self, hypotheses: Sequence[str]) -> dict[str, Score]:
        """Return each metric's corpus score, signature and per-segment statistics."""
        segments = _validate_segments(hypotheses, "the output")
        if len(segments) != (segment_count := len(self._reference_texts)):
            raise InputError(
                f"The output has {len(segments)} segments, but the references have {segment_count}."
            )
        character_counts = self._character_counts + list(map(len, segments))
        block_indices = np.cumsum(character_counts) // _BLOCK_CHARACTERS
        block_starts = np.unique(block_indices, return_index=True)[1].tolist()
        blocks = [
            self._compute_statistics(segments, slice(*bounds))
            for bounds in pairwise([*block_starts, segment_count])
        ]
        scores = {}
        for name, signature in self.signatures.items():
            statistics = np.concatenate([block[name] for block in blocks])
            scores[name] = Score(METRICS[name].score(statistics), signature, statistics)
        return scores

    def score_segments(self, hypotheses: Sequence[str]) -> dict[str, Floats]:
        """Return each metric's score for each segment."""
        scores = self.score(hypotheses).items()
        return {name: METRICS[name].score_segments(score.statistics) for name, score in scores}

    def _bind_statistics_function(self, metric: TranslationMetric) -> Callable[..., Statistics]:
        if metric.reference_preprocessor is None:
            return metric.statistics_function
        references = self._tokenize_references(self._views_by_metric[metric.name][0])
        return partial(metric.statistics_function, metric.reference_preprocessor(references))

    def _format_signature(self, metric: TranslationMetric) -> str:
        view = self._views_by_metric[metric.name][0]
        reference_counts = self._is_present.sum(axis=1)
        nrefs = reference_counts[0] if reference_counts.min() == reference_counts.max() else "var"
        fields = metric.signature_template.format(tokenizer=view.tokenizer.signature)
        return f"nrefs:{nrefs}|case:{'mixed' if view.is_cased else 'lc'}|{fields}"

    def _compute_statistics(self, segments: list[str], rows: slice) -> dict[str, Statistics]:
        tokens_by_view = {
            view: (view.tokenize_outputs(segments[rows]), self._tokenize_references(view, rows))
            for view in self._views
        }
        return {
            name: self._statistics_functions[name](
                *chain.from_iterable(tokens_by_view[view] for view in views)
            )
            for name, views in self._views_by_metric.items()
        }

    def _tokenize_references(self, view: TokenView, rows: slice = _ALL_ROWS) -> References:
        if self._reference_cache:
            return self._reference_cache[view].select_segments(rows)
        tokens = view.tokenize_references(self._reference_texts[rows].ravel().tolist())
        return References.from_tokens(tokens, self._is_present.shape[1], self._is_present[rows])


def warm_up() -> None:
    """Compile or load every scoring kernel, so that the first job has no compilation delay."""
    Scorer([["a b c"]]).score(["c a b"])


def interleave_references(references: Sequence[Sequence[str | None]]) -> tuple[list[str], Mask]:
    """Return the reference texts in segment-major order, and a mask of those that are present."""
    streams = [
        _validate_segments(stream, f"reference {number}", allow_none=True)
        for number, stream in enumerate(references, start=1)
    ]
    for number, stream in enumerate(streams, start=1):
        if len(stream) != len(streams[0]):
            raise InputError(
                f"Reference {number} has {len(stream)} segments, "
                f"but reference 1 has {len(streams[0])}."
            )
    if not streams or not streams[0]:
        raise InputError("There are no reference segments to score against.")
    texts = [text for row in zip(*streams, strict=True) for text in row]
    is_present = np.array([bool(text.strip()) for text in texts]).reshape(-1, len(streams))
    is_present[~is_present.any(axis=1)] = True
    return texts, is_present


def _validate_segments(
    stream: Sequence[str | None], description: str, *, allow_none: bool = False
) -> list[str]:
    if isinstance(stream, str):
        raise InputError(f"Give {description} as a list of segments, not as one string.")
    segments = ["" if allow_none and text is None else text for text in stream]
    strings = [text for text in segments if isinstance(text, str)]
    if len(strings) != len(segments):
        raise InputError(f"Every segment of {description} must be a string.")
    check_lengths(strings, description)
    return strings
