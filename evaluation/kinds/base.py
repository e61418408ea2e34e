from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from evaluation.corpus import CleanupResult, Corpus, File, Note, Output, Source
from evaluation.exposure import text as text_exposure
from evaluation.exposure.fingerprints import OverlapLimits, Secret
from evaluation.formats.plain import write_lines
from evaluation.metrics.base import Metric, Score, require_known_metrics


class OutputScorer(Protocol):
    """References prepared once, to score any number of outputs."""

    def score(self, hypotheses: Sequence[str]) -> Mapping[str, Score]: ...


class Kind(ABC):
    """What a campaign evaluates. Methods raise `InputError` for invalid input.

    The defaults are for plain text with one segment per line, scored without clean-up.
    """

    metrics: Mapping[str, Metric]
    upload_help: str  # one or two sentences for the upload form
    source_formats: Mapping[str, str] = {"text": "Plain text"}  # name to label; "text" is required
    cleanup_version = "1"  # change it whenever the result of `clean` may change
    overlap_limits = OverlapLimits()

    supports_combination = False  # outputs can be released and combined
    supports_comparison = False  # two outputs can be shown side by side
    supports_detokenization = False  # `clean` reads its `tokenized` argument
    supports_segment_scores = False  # each metric gives a score for a single segment
    supports_similarity_check = False  # near-identical outputs suggest copying
    requires_target_language = False  # scores depend on the outputs' language

    @property
    def default_metrics(self) -> tuple[str, ...]:
        """The first one is the ranking metric."""
        return tuple(self.metrics)

    @abstractmethod
    def read_corpus(
        self,
        direction: str,
        source: File | None,
        references: Sequence[File],
        documents: File | None = None,
    ) -> Corpus:
        """Read a test set. Without `source`, `references` determine the segments."""

    @abstractmethod
    def read_references(self, file: File, source: Source) -> dict[str, list[str]]:
        """Read additional references for an existing test set."""

    @abstractmethod
    def read_outputs(self, file: File, sources: Sequence[Source]) -> list[Output]:
        """Match an upload to one or more of `sources`, at most once each."""

    @abstractmethod
    def scorer(
        self, references: Sequence[Sequence[str]], lang: str, metrics: Sequence[str], *, cased: bool
    ) -> OutputScorer:
        """Prepare `references` for scoring."""

    def check(self, segments: Sequence[str], source: Source) -> list[Note]:
        """Find likely mistakes. It consumes no quota, so it has no access to the references."""
        return []

    def clean(
        self, segments: Sequence[str], lang: str, *, tokenized: bool = False
    ) -> CleanupResult:
        """Prepare an output for scoring. `tokenized` is the team's declaration."""
        return CleanupResult(list(segments), [])

    def clean_reference(self, segments: Sequence[str], lang: str) -> list[str]:
        """References are cleaned like outputs, or a copy of one would no longer match it."""
        return self.clean(segments, lang).segments

    def require(self, lang: str, metrics: Sequence[str]) -> None:
        """Raise `InputError` at set-up if this installation cannot score `metrics` for `lang`."""
        require_known_metrics(metrics, self.metrics)

    def write_source(self, source: Source, format_name: str) -> File:
        return File(f"{source.direction}.source.txt", write_lines(source.segments))

    def write_output(self, segments: Sequence[str], source: Source) -> File:
        """Write a file that `read_outputs` and `read_references` read back as `segments`."""
        return File(f"{source.direction}.txt", write_lines(segments))

    def list_secrets(self, reference: Sequence[str], source: Source) -> Iterable[Secret]:
        """Return the keys that would reveal each segment of a hidden `reference`."""
        return text_exposure.list_secrets(reference)

    def extract_keys(self, files: Sequence[File], direction: str) -> Iterable[str]:
        """Return every key that the public `files` contain, in any column or format."""
        return text_exposure.extract_keys(files)
