"""Campaigns in which each translated sentence gets a predicted score."""

from collections.abc import Iterable, Sequence

from evaluation.corpus import Corpus, File, Note, Output, Source
from evaluation.errors import InputError
from evaluation.exposure.fingerprints import Secret
from evaluation.formats.plain import read_lines, write_lines
from evaluation.kinds import tabular
from evaluation.kinds.base import Kind
from evaluation.kinds.quality_estimation import exposure, outputs
from evaluation.kinds.quality_estimation.labels import extract_table_labels, read_labels
from evaluation.kinds.quality_estimation.metrics import METRICS
from evaluation.kinds.quality_estimation.pairs import has_pairs, read_table, write_table
from evaluation.kinds.quality_estimation.scorer import QualityScorer


class QualityEstimation(Kind):
    metrics = METRICS
    source_formats = {"text": "Tab-separated text"}
    upload_help = (
        "One number a line, in the order of the source, or WMT's tab-separated rows with "
        "segment numbers."
    )

    def read_corpus(
        self,
        direction: str,
        source: File | None,
        references: Sequence[File],
        documents: File | None = None,
    ) -> Corpus:
        if not (source or references):
            raise InputError("Give a source file or a file of labels.")
        layout_file = source or references[0]
        lines = read_lines(layout_file)
        references_by_file = []
        if source or has_pairs(lines):
            table = read_table(lines, layout_file.name)
            segments = table.segments
            if not references and (
                labels := extract_table_labels(table, layout_file.name, direction)
            ):
                references_by_file.append({tabular.get_reference_name(layout_file): labels})
        else:
            segments = ["\t"] * len(read_labels(layout_file, None, direction))
        test_set = tabular.make_source(direction, segments, documents)
        references_by_file += [self.read_references(file, test_set) for file in references]
        return Corpus(test_set, tabular.merge_references(references_by_file))

    def read_references(self, file: File, source: Source) -> dict[str, list[str]]:
        return {
            tabular.get_reference_name(file): read_labels(file, source.segments, source.direction)
        }

    def read_outputs(self, file: File, sources: Sequence[Source]) -> list[Output]:
        return tabular.match_outputs(file, sources, outputs.read_output)

    def check(self, segments: Sequence[str], source: Source) -> list[Note]:
        return outputs.check_output(segments)

    def scorer(
        self, references: Sequence[Sequence[str]], lang: str, metrics: Sequence[str], *, cased: bool
    ) -> QualityScorer:
        self.require(lang, metrics)
        return QualityScorer(references, metrics)

    def write_source(self, source: Source, format_name: str) -> File:
        return File(f"{source.direction}.source.tsv", write_lines(write_table(source.segments)))

    def list_secrets(self, reference: Sequence[str], source: Source) -> Iterable[Secret]:
        return exposure.list_secrets(reference, source.segments)

    def extract_keys(self, files: Sequence[File], direction: str) -> Iterable[str]:
        return exposure.extract_keys(files, direction)


KIND = QualityEstimation()
