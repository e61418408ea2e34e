from collections.abc import Sequence

import evaluation
from evaluation.corpus import CleanupResult, Corpus, File, Note, Output, Source
from evaluation.formats import corpora, routing, writers
from evaluation.kinds.base import Kind, OutputScorer
from evaluation.kinds.translation.checks import check_output
from evaluation.limits import check_lengths
from evaluation.metrics import languages
from evaluation.metrics.translation import DEFAULT_METRICS, METRICS
from evaluation.text import cleanup


class Translation(Kind):
    metrics = METRICS
    default_metrics = DEFAULT_METRICS
    source_formats = {name: writer.label for name, writer in writers.WRITERS.items()}
    upload_help = (
        "Plain text with one segment a line, WMT XML, SGML, CWMT XML or WMT25 JSON Lines, also "
        "gzipped or zipped. Tokenized text and subword pieces are joined for you."
    )
    cleanup_version = cleanup.VERSION

    supports_combination = True
    supports_comparison = True
    supports_detokenization = True
    supports_segment_scores = True
    supports_similarity_check = True
    requires_target_language = True

    def read_corpus(
        self,
        direction: str,
        source: File | None,
        references: Sequence[File],
        documents: File | None = None,
    ) -> Corpus:
        corpus = corpora.read_corpus(direction, source, references, documents)
        check_lengths(corpus.source.segments, "the source")
        for name, segments in (*corpus.references.items(), *corpus.outputs.items()):
            check_lengths(segments, name)
        return corpus

    def read_references(self, file: File, source: Source) -> dict[str, list[str]]:
        references = corpora.read_references(file, source)
        for segments in references.values():
            check_lengths(segments, file.name)
        return references

    def read_outputs(self, file: File, sources: Sequence[Source]) -> list[Output]:
        outputs = routing.read_outputs(file, sources)
        for output in outputs:
            prefix = f"{output.direction} in " if len(outputs) > 1 else ""
            check_lengths(output.segments, prefix + file.name)
        return outputs

    def check(self, segments: Sequence[str], source: Source) -> list[Note]:
        return check_output(segments, source)

    def clean(
        self, segments: Sequence[str], lang: str, *, tokenized: bool = False
    ) -> CleanupResult:
        return cleanup.clean_segments(segments, lang, tokenized=tokenized)

    def require(self, lang: str, metrics: Sequence[str]) -> None:
        languages.require_supported_metrics(lang, metrics)

    def scorer(
        self, references: Sequence[Sequence[str]], lang: str, metrics: Sequence[str], *, cased: bool
    ) -> OutputScorer:
        return evaluation.Scorer(references, lang=lang, metrics=metrics, cased=cased)

    def write_source(self, source: Source, format_name: str) -> File:
        return writers.write_source(source, format_name)

    def write_output(self, segments: Sequence[str], source: Source) -> File:
        return writers.write_output(segments, source)


KIND = Translation()
