"""Read, check, clean and score output files of any kind, without a database."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from evaluation.corpus import CleanupResult, Corpus, File, Source
from evaluation.errors import InputError
from evaluation.formats.routing import MultipleSystemsError
from evaluation.kinds.base import Kind, OutputScorer
from evaluation.metrics.base import Score


@dataclass(frozen=True)
class ScoringOptions:
    lang: str
    metrics: Sequence[str]
    cased: bool = False
    as_is: bool = False  # skip the clean-up
    tokenized: bool = False
    domain: str = ""  # score this domain only
    reference_name: str = ""  # score against this reference only


@dataclass(frozen=True)
class ScoredOutput:
    """`cleaned` and the statistics in `scores` cover only the scored segments."""

    name: str
    notes: list[str]
    cleaned: CleanupResult
    scores: dict[str, Score]


class FileScorer:
    """Outputs get no notes if `source` is None, and no scores if `references` is empty."""

    def __init__(
        self,
        kind: Kind,
        options: ScoringOptions,
        source: File | None,
        references: Sequence[File],
        documents: File | None = None,
    ) -> None:
        self.kind, self.options, self._has_source = kind, options, source is not None
        if references:
            kind.require(options.lang, options.metrics)
        direction = f"und-{options.lang}" if kind.requires_target_language else options.lang
        corpus = kind.read_corpus(direction, source, references, documents)
        self._source = corpus.source
        self._references = self._select_references(corpus) if references else []
        self._domain_rows = self._find_domain_rows()  # indices into the scored segments
        scored_indices = self._source.filter_scored(range(len(self._source.segments)))
        self.segment_indices = [scored_indices[row] for row in self._domain_rows]

    @property
    def source(self) -> Source:
        """The scored segments of the source."""
        return self._source.select_segments(self.segment_indices)

    @property
    def references(self) -> list[list[str]]:
        """The scored segments of each reference."""
        return [self._select_segments(reference) for reference in self._references]

    def score_file(self, name: str, file: File) -> Iterator[ScoredOutput]:
        """Yield the file's output under `name`, or each of its systems under `name:system`."""
        for output_name, segments in self._read_outputs(name, file):
            notes = self.kind.check(segments, self._source) if self._has_source else []
            cleaned = self._clean_output(segments)
            yield ScoredOutput(
                output_name,
                [note.message for note in notes],
                replace(cleaned, segments=self._select_segments(cleaned.segments)),
                self._score_segments(cleaned.segments) if self._references else {},
            )

    @cached_property
    def _scorer(self) -> OutputScorer:
        references = [self._source.filter_scored(reference) for reference in self._references]
        options = self.options
        return self.kind.scorer(references, options.lang, options.metrics, cased=options.cased)

    def _score_segments(self, segments: list[str]) -> dict[str, Score]:
        """A domain's statistics are rows of the whole test set's, as on a leaderboard."""
        scores = self._scorer.score(self._source.filter_scored(segments))
        return {name: self._restrict_to_domain(name, scores[name]) for name in self.options.metrics}

    def _read_outputs(self, name: str, file: File) -> list[tuple[str, list[str]]]:
        try:
            return [(name, self.kind.read_outputs(file, [self._source])[0].segments)]
        except MultipleSystemsError:
            if outputs := self._read_embedded_outputs(file):
                return [(f"{name}:{system}", segments) for system, segments in outputs.items()]
            raise

    def _read_embedded_outputs(self, file: File) -> dict[str, list[str]]:
        """Return the systems of a file that holds this test set together with several outputs."""
        try:
            corpus = self.kind.read_corpus(self._source.direction, file, [])
        except InputError:
            return {}
        actual, expected = corpus.source, self._source
        is_aligned = (actual.documents, actual.ids) == (expected.documents, expected.ids)
        return corpus.outputs if is_aligned and len(corpus.outputs) > 1 else {}

    def _clean_output(self, segments: list[str]) -> CleanupResult:
        if self.options.as_is:
            return CleanupResult(segments, [])
        return self.kind.clean(segments, self.options.lang, tokenized=self.options.tokenized)

    def _select_references(self, corpus: Corpus) -> list[list[str]]:
        name, references = self.options.reference_name, corpus.references
        if name and name not in references:
            raise InputError(
                f"There is no reference '{name}'. Choose from {', '.join(references)}."
            )
        selected = [references[name]] if name else list(references.values())
        if self.options.as_is:
            return selected
        return [self.kind.clean_reference(reference, self.options.lang) for reference in selected]

    def _find_domain_rows(self) -> list[int]:
        domains, name = self._source.filter_scored(self._source.domains), self.options.domain
        if name and name not in domains:
            domain_list = ", ".join(sorted(set(domains) - {""}))
            hint = (
                f"Choose from {domain_list}."
                if domain_list
                else "Give the domains with --documents."
            )
            raise InputError(f"The test set has no domain '{name}'. {hint}")
        return [row for row, domain in enumerate(domains) if not name or domain == name]

    def _restrict_to_domain(self, metric_name: str, score: Score) -> Score:
        if not self.options.domain:
            return score
        statistics = score.statistics[self._domain_rows]
        return Score(self.kind.metrics[metric_name].score(statistics), score.signature, statistics)

    def _select_segments(self, segments: Sequence[str]) -> list[str]:
        return [segments[index] for index in self.segment_indices]
