"""Reorder a file's segments to match a source, or raise an error that lists the mismatches."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from evaluation.corpus import Source
from evaluation.errors import InputError
from evaluation.formats.documents import (
    DEFAULT_DOCUMENT_ID,
    ID_SEPARATOR,
    build_source,
    group_indices_by_document,
)
from evaluation.formats.parsed_file import Document
from evaluation.formats.plain import strip_trailing_blanks
from evaluation.text.plurals import format_count

_MAX_LISTED_MISMATCHES = 5


def match_lines(lines: list[str], source: Source, name: str) -> list[str]:
    expected_count = len(source.segments)
    trimmed_lines = strip_trailing_blanks(lines, min_length=expected_count)
    if len(trimmed_lines) == expected_count:
        return trimmed_lines
    if not strip_trailing_blanks(lines):
        raise InputError(f"{name} is empty.")
    hint = "Each segment needs one line, even if it is blank."
    if len(trimmed_lines) == sum(source.scored):
        hint = "The test suites are not scored, but need their lines too."
    elif len(trimmed_lines) > expected_count:
        hint = "Look for a header, or a line break inside a segment."
    raise InputError(
        f"{name} has {format_count(len(trimmed_lines), 'line')}, but the test set has "
        f"{format_count(expected_count, 'segment')}. {hint}"
    )


class SourceIndex:
    """An index of a source's segments by document id and segment id."""

    def __init__(self, source: Source) -> None:
        self.indices_by_document = group_indices_by_document(source)
        self.ids_by_casefold: dict[str, list[str]] = defaultdict(list)
        for document in self.indices_by_document:
            self.ids_by_casefold[document.casefold()].append(document)
        # Keyed by (index of the document's first segment, segment id).
        self.segment_indices = {
            (indices[0], source.ids[index]): index
            for indices in self.indices_by_document.values()
            for index in indices
        }

    def resolve_document_id(self, doc_id: str) -> str | None:
        """Return the source's id for `doc_id`, ignoring case if that is unambiguous.

        In JSON Lines, `doc_id` is prefixed with a direction and optionally a domain.
        """
        for candidate in (doc_id, doc_id.rpartition(ID_SEPARATOR)[2]):
            if candidate in self.indices_by_document:
                return candidate
            if len(matches := self.ids_by_casefold.get(candidate.casefold(), [])) == 1:
                return matches[0]
        return None


@dataclass
class _MismatchLog:
    messages: list[str] = field(default_factory=list)
    mismatch_count: int = 0

    def add_message(self, message: str) -> None:
        self.mismatch_count += 1
        if self.mismatch_count <= _MAX_LISTED_MISMATCHES:
            self.messages.append(message)

    def __str__(self) -> str:
        omitted_count = self.mismatch_count - len(self.messages)
        suffix = f"; and {omitted_count} more like these" if omitted_count else ""
        return "; ".join(self.messages) + suffix


def match_documents(
    documents: Sequence[Document], source: Source, name: str, *, is_optional: Sequence[bool] = ()
) -> list[str]:
    """Match `documents` by id. A document may be absent if `is_optional` marks its segments."""
    if not any(source.documents) and len(documents) > 1:
        return _match_without_ids(documents, source, name)
    source_index = SourceIndex(source)
    matched: list[str | None] = [None] * len(source.segments)
    mismatches = _MismatchLog()
    seen_ids: set[str] = set()
    for document in documents:
        source_doc_id = (
            source_index.resolve_document_id(document.id)
            if source.documents[0]
            else DEFAULT_DOCUMENT_ID
        )
        if source_doc_id is None:
            mismatches.add_message(f"document {document.id} is not in the test set")
            continue
        indices = source_index.indices_by_document[source_doc_id]
        is_complete = document.ids is None or len(document.ids) >= len(indices)
        if source_doc_id in seen_ids and is_complete:
            mismatches.add_message(f"document {document.id} appears more than once")
            continue
        seen_ids.add(source_doc_id)
        for message in _assign_segments(document, indices, source_index, matched):
            mismatches.add_message(message)
    for source_doc_id, indices in source_index.indices_by_document.items():
        if source_doc_id not in seen_ids and not (is_optional and is_optional[indices[0]]):
            mismatches.add_message(f"document {source_doc_id} is missing")
        elif source_doc_id in seen_ids:
            for index in (index for index in indices if matched[index] is None):
                mismatches.add_message(
                    f"segment {source.ids[index]} of document {source_doc_id} is missing"
                )
    if mismatches.mismatch_count:
        raise InputError(f"{name} does not match the test set: {mismatches}.")
    return [segment or "" for segment in matched]


def _assign_segments(
    document: Document, indices: list[int], source_index: SourceIndex, matched: list[str | None]
) -> Iterator[str]:
    """Store the segments of `document` in `matched`, and yield a message for each mismatch."""
    if document.ids is None:
        paragraphs = document.segments
        if len(paragraphs) > len(indices):
            paragraphs = strip_trailing_blanks(paragraphs, min_length=len(indices))
        if len(paragraphs) > len(indices) and sum(map(bool, paragraphs)) == len(indices):
            paragraphs = list(filter(None, paragraphs))
        if len(paragraphs) != len(indices):
            yield (
                f"document {document.id} has {format_count(len(paragraphs), 'paragraph')}, "
                f"but its source has {len(indices)}"
            )
            paragraphs = [""] * len(indices)
        for index, paragraph in zip(indices, paragraphs, strict=True):
            matched[index] = paragraph
        return
    for segment_id, segment in zip(document.ids, document.segments, strict=True):
        segment_index = source_index.segment_indices.get((indices[0], segment_id))
        if segment_index is None:
            yield f"segment {segment_id} of document {document.id} is not in the test set"
        elif matched[segment_index] is not None:
            yield f"segment {segment_id} of document {document.id} appears more than once"
        else:
            matched[segment_index] = segment


def _match_without_ids(documents: Sequence[Document], source: Source, name: str) -> list[str]:
    """Match by unique segment ids or by source text, since `source` has no document ids."""
    ids = [segment_id for document in documents for segment_id in document.ids or [""]]
    if len(set(ids)) == len(ids) and all(ids):
        segments = [segment for document in documents for segment in document.segments]
        return match_documents([Document(DEFAULT_DOCUMENT_ID, segments, ids)], source, name)
    if any(source.segments) and all(document.source for document in documents):
        return _match_by_source_text(documents, source, name)
    raise InputError(
        f"{name} has several documents, but the test set has no document ids to match them by. "
        "Use plain text in the order of the source."
    )


def _match_by_source_text(documents: Sequence[Document], source: Source, name: str) -> list[str]:
    lines = [" ".join(segment.split()) for segment in source.segments]
    unmatched_by_text: dict[tuple[str, ...], list[Document]] = defaultdict(list)
    lengths_by_first_line: dict[str, set[int]] = defaultdict(set)
    for document in reversed(documents):
        if document.source and document.source.segments:
            key = tuple(" ".join(segment.split()) for segment in document.source.segments)
            unmatched_by_text[key].append(document)
            lengths_by_first_line[key[0]].add(len(key))
    matched: list[str] = []
    while len(matched) < len(lines):
        start = len(matched)
        keys = (
            tuple(lines[start : start + length])
            for length in sorted(lengths_by_first_line[lines[start]])[::-1]
        )
        if not (candidates := next(filter(None, map(unmatched_by_text.get, keys)), None)):
            raise InputError(
                f"{name} does not match the test set: none of its documents has the source text "
                f"that starts at line {start + 1}."
            )
        document = candidates.pop()
        document_source = build_source(source.direction, [document.source or document], name, "")
        matched += match_documents([document], document_source, name)
    if extra_documents := next(filter(None, unmatched_by_text.values()), None):
        raise InputError(
            f"{name} has document {extra_documents[0].id}, which is not in the test set."
        )
    return matched
