"""Convert between a `Source` and its documents, and apply a documents file to a `Source`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from evaluation.corpus import File, Source
from evaluation.errors import InputError
from evaluation.formats.documents_file import read_documents_file
from evaluation.formats.parsed_file import Document
from evaluation.text.plurals import format_count

ID_SEPARATOR = "_#_"
DEFAULT_DOCUMENT_ID = "all"  # the document id to write for a test set without documents


def build_plain_source(direction: str, segments: list[str]) -> Source:
    segment_count = len(segments)
    ids = [str(number) for number in range(1, segment_count + 1)]
    return Source(
        direction, segments, [""] * segment_count, ids, [""] * segment_count, [True] * segment_count
    )


def build_source(direction: str, documents: Sequence[Document], name: str, set_id: str) -> Source:
    source = Source(direction, [], [], [], [], [], set_id)
    for document in documents:
        segment_count = len(document.segments)
        source.segments.extend(document.segments)
        source.documents.extend([document.id] * segment_count)
        source.ids.extend(document.ids or map(str, range(1, segment_count + 1)))
        source.domains.extend([document.domain] * segment_count)
        source.scored.extend([document.is_scored] * segment_count)
    if duplicate := _find_first_duplicate(zip(source.documents, source.ids, strict=True)):
        document_id, segment_id = duplicate
        raise InputError(f"{name} has segment {segment_id} of document {document_id} twice.")
    return source


def _find_first_duplicate(keys: Iterable[tuple[str, str]]) -> tuple[str, str] | None:
    return next((key for key, count in Counter(keys).items() if count > 1), None)


def group_indices_by_document(source: Source) -> dict[str, list[int]]:
    """Map each document id to the indices of its segments in `source`."""
    indices_by_document: dict[str, list[int]] = {}
    for index, document_id in enumerate(source.documents):
        indices_by_document.setdefault(document_id or DEFAULT_DOCUMENT_ID, []).append(index)
    return indices_by_document


def list_documents(source: Source) -> list[Document]:
    return [
        Document(
            document_id,
            [source.segments[index] for index in indices],
            [source.ids[index] for index in indices],
            source.domains[indices[0]],
            source.scored[indices[0]],
        )
        for document_id, indices in group_indices_by_document(source).items()
    ]


def apply_documents_file(source: Source, file: File) -> Source:
    """Return `source` with the document ids and domains of `file`. Existing ids are retained."""
    rows = read_documents_file(file)
    if len(rows) != len(source.segments):
        raise InputError(
            f"{file.name} has {format_count(len(rows), 'line')}, but the test set has "
            f"{format_count(len(source.segments), 'segment')}."
        )
    domains = [
        domain or existing_domain
        for (domain, _), existing_domain in zip(rows, source.domains, strict=True)
    ]
    if any(source.documents):
        return replace(source, domains=domains)
    documents, ids = [document for _, document in rows], []
    segment_counts: Counter[str] = Counter()
    for document in documents:
        segment_counts[document] += 1
        ids.append(str(segment_counts[document]))
    return replace(source, documents=documents, ids=ids, domains=domains)
