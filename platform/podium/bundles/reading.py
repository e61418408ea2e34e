"""Reading and storing the files of one `[[test_sets]]` table, before any transaction."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from evaluation.corpus import Corpus, File
from evaluation.direction import Direction
from evaluation.errors import InputError
from evaluation.kinds import get_kind
from evaluation.kinds.base import Kind
from podium.bundles import schema, source_file
from podium.bundles.sources import BundleReader
from podium.bundles.validation import locate_errors
from podium.campaigns.test_sets import StoredTestSet, store_test_set
from podium.common import files


@dataclass(frozen=True)
class LoadedOutput:
    table: schema.SubmissionTable
    filename: str
    sha256: str
    segments_sha256: str
    origin: str

    @property
    def system(self) -> str:
        return self.table.system or get_stem(self.table.file)[:80]


@dataclass(frozen=True)
class LoadedTestSet:
    table: schema.TestSetTable
    stored: StoredTestSet
    outputs: list[LoadedOutput]


def read_test_set(
    table: schema.TestSetTable, kind_name: str, bundle: BundleReader
) -> LoadedTestSet:
    kind = get_kind(kind_name)
    with locate_errors("direction"):
        Direction.from_string(table.direction)
    source = bundle.read_file(table.source)
    reference_files = [bundle.read_file(path) for path in list_reference_paths(table)]
    corpus = _read_corpus(table, kind, source, reference_files, bundle)
    stored = store_test_set(
        kind_name,
        corpus.source,
        corpus.references,
        source_file=source,
        reference_files=reference_files,
    )
    outputs = store_embedded_outputs(corpus, kind)
    for submission_table in [*_match_output_patterns(table, bundle), *table.submissions]:
        file = bundle.read_file(submission_table.file)
        [output] = kind.read_outputs(file, [corpus.source])
        original = (
            bundle.read_file(submission_table.original) if submission_table.original else file
        )
        outputs.append(_store_output(submission_table, original, output.segments, output.origin))
    return LoadedTestSet(table, stored, outputs)


def list_reference_paths(table: schema.TestSetTable) -> list[str]:
    references = table.references
    return list(references.values()) if isinstance(references, dict) else references


def get_stem(path: str) -> str:
    return PurePosixPath(path.removesuffix(".gz")).stem


def store_embedded_outputs(corpus: Corpus, kind: Kind) -> list[LoadedOutput]:
    """Store each system output in `corpus` as its own file, without the references."""
    return [
        _store_output(
            schema.SubmissionTable(file="", team=name, system=name),
            kind.write_output(segments, corpus.source),
            segments,
            "part of the test set's file",
        )
        for name, segments in corpus.outputs.items()
    ]


def _read_corpus(
    table: schema.TestSetTable,
    kind: Kind,
    file: File,
    reference_files: list[File],
    bundle: BundleReader,
) -> Corpus:
    if table.source.endswith(source_file.SUFFIX):
        source = source_file.read_source(file, table.direction)
        references: dict[str, list[str]] = {}
        for reference in reference_files:
            references |= kind.read_references(reference, source)
        corpus = Corpus(source, references)
    else:
        documents = bundle.read_file(table.documents) if table.documents else None
        corpus = kind.read_corpus(table.direction, file, reference_files, documents)
    if not isinstance(names := table.references, dict):
        return corpus
    if len(names) != len(corpus.references):
        raise InputError("references: give each name a file of its own that holds one reference.")
    return Corpus(
        corpus.source, dict(zip(names, corpus.references.values(), strict=True)), corpus.outputs
    )


def _match_output_patterns(
    table: schema.TestSetTable, bundle: BundleReader
) -> list[schema.SubmissionTable]:
    submission_tables = []
    for pattern in [table.outputs] if isinstance(table.outputs, str) else table.outputs:
        if not (paths := bundle.match_paths(pattern)):
            raise InputError(f"outputs: no file matches {pattern}.")
        submission_tables += [
            schema.SubmissionTable(file=path, team=get_stem(path)) for path in paths
        ]
    return submission_tables


def _store_output(
    table: schema.SubmissionTable, file: File, segments: list[str], origin: str
) -> LoadedOutput:
    filename = PurePosixPath(file.name).name[-255:]
    return LoadedOutput(
        table, filename, files.store_bytes(file.data), files.store_json(segments), origin
    )
