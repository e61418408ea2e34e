"""Campaigns in which each word of a list is split into morphemes or compound parts."""

from collections.abc import Iterable, Sequence

from evaluation.corpus import Corpus, File, Note, Output, Source
from evaluation.errors import InputError
from evaluation.exposure.fingerprints import Secret
from evaluation.formats.plain import write_lines
from evaluation.kinds import tabular
from evaluation.kinds.base import Kind
from evaluation.kinds.segmentation import exposure, gold, outputs
from evaluation.kinds.segmentation.answers import make_segment, split_segment
from evaluation.kinds.segmentation.metrics import METRICS
from evaluation.kinds.segmentation.rows import read_rows
from evaluation.kinds.segmentation.scorer import SegmentationScorer


class Segmentation(Kind):
    metrics = METRICS
    source_formats = {"text": "Word list"}
    upload_help = (
        "One row a word, in any order: the word, a tab, then its morphs separated by ' @@' "
        "or spaces."
    )
    overlap_limits = exposure.OVERLAP_LIMITS

    def read_corpus(
        self,
        direction: str,
        source: File | None,
        references: Sequence[File],
        documents: File | None = None,
    ) -> Corpus:
        if not (source or references):
            raise InputError("Give a word list or a gold file.")
        layout_file = source or references[0]
        rows = read_rows(layout_file)
        words = gold.list_words(rows, layout_file)
        if not references and gold.is_labelled(rows):
            references = [layout_file]
        references_by_file = [
            {tabular.get_reference_name(file): gold.align_gold(reference_rows, file, words)}
            for file in references
            for reference_rows in [rows if file is layout_file else read_rows(file)]
        ]
        word_list = tabular.make_source(direction, words, documents)
        return Corpus(word_list, tabular.merge_references(references_by_file))

    def read_references(self, file: File, source: Source) -> dict[str, list[str]]:
        segments = gold.align_gold(read_rows(file), file, source.segments)
        return {tabular.get_reference_name(file): segments}

    def read_outputs(self, file: File, sources: Sequence[Source]) -> list[Output]:
        return tabular.match_outputs(file, sources, outputs.read_output)

    def check(self, segments: Sequence[str], source: Source) -> list[Note]:
        return outputs.check_output(segments, source)

    def scorer(
        self, references: Sequence[Sequence[str]], lang: str, metrics: Sequence[str], *, cased: bool
    ) -> SegmentationScorer:
        self.require(lang, metrics)
        return SegmentationScorer(references, metrics, cased=cased)

    def write_source(self, source: Source, format_name: str) -> File:
        return File(f"{source.direction}.words.txt", write_lines(source.segments))

    def write_output(self, segments: Sequence[str], source: Source) -> File:
        rows = (
            make_segment(word, [answer])
            for word, answers in map(split_segment, segments)
            for answer in answers
        )
        return File(f"{source.direction}.tsv", write_lines(rows))

    def list_secrets(self, reference: Sequence[str], source: Source) -> Iterable[Secret]:
        return exposure.list_secrets(reference)

    def extract_keys(self, files: Sequence[File], direction: str) -> Iterable[str]:
        return exposure.extract_keys(files)


KIND = Segmentation()
