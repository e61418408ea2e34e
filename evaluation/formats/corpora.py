"""Read an organizer's files as a test set."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from evaluation.corpus import Corpus, File, Source
from evaluation.errors import InputError
from evaluation.formats.archives import extract_files, extract_single_file
from evaluation.formats.detection import parse_file
from evaluation.formats.documents import (
    apply_documents_file,
    build_plain_source,
    build_source,
    group_indices_by_document,
)
from evaluation.formats.matching import match_documents, match_lines
from evaluation.formats.parsed_file import Document, ParsedFile, ParsedText, TextRole
from evaluation.formats.plain import strip_trailing_blanks
from evaluation.text import language_tags

_EXTENSION = re.compile(r"\.(?:txt|xml|sgml?|jsonl?)$", re.I)
_MAX_NAME_CHARACTERS = 60

type NamedStreams = Iterator[tuple[str, list[str]]]


def read_corpus(
    direction: str, source_file: File | None, references: Sequence[File], documents: File | None
) -> Corpus:
    parsed_references = [parsed for file in references for parsed in _parse_members(file)]
    parsed_source = parse_file(extract_single_file(source_file)) if source_file else None
    source = _read_source(
        direction, parsed_source, parsed_references, has_documents=documents is not None
    )
    if documents:
        source = apply_documents_file(source, documents)
    if parsed_source and not parsed_references:
        reference_streams = _iterate_streams(parsed_source, TextRole.REFERENCE, source)
        output_streams = _iterate_streams(parsed_source, TextRole.OUTPUT, source)
        corpus = Corpus(
            source, _deduplicate_names(reference_streams), _deduplicate_names(output_streams)
        )
    else:
        corpus = Corpus(source, _collect_references(parsed_references, source))
    if corpus.references:
        _check_reference_coverage(corpus)
    return corpus


def read_references(file: File, source: Source) -> dict[str, list[str]]:
    return _collect_references(_parse_members(file), source)


def _parse_members(file: File) -> list[ParsedFile]:
    members = extract_files(file)
    if not members:
        raise InputError(f"{file.name} is empty.")
    return [parse_file(member) for member in members]


def _read_source(
    direction: str,
    parsed_source: ParsedFile | None,
    references: list[ParsedFile],
    *,
    has_documents: bool,
) -> Source:
    if parsed_source and parsed_source.lines is None:
        if not (source := _extract_source(parsed_source, direction)):
            raise InputError(f"{parsed_source.name} holds no source text.")
        return source
    structured_references = [parsed for parsed in references if parsed.lines is None]
    if structured_references and not (parsed_source and has_documents):
        # References with ids define the layout, and a plain-text source follows their order.
        embedded_source = _extract_source(structured_references[0], direction)
        if parsed_source and embedded_source and parsed_source.lines:
            if _has_different_segments(parsed_source, embedded_source):
                return _build_source_from_lines(direction, parsed_source, [])
            return embedded_source
        layout = embedded_source or _build_blank_source(structured_references, direction)
        if parsed_source:
            segments = match_lines(parsed_source.lines or [], layout, parsed_source.name)
            return replace(layout, segments=segments)
        return layout
    return _build_source_from_lines(direction, parsed_source, references)


def _has_different_segments(plain: ParsedFile, source: Source) -> bool:
    lines = strip_trailing_blanks(plain.lines or [], min_length=len(source.segments))
    return [line.split() for line in lines] != [line.split() for line in source.segments]


def _build_source_from_lines(
    direction: str, parsed_source: ParsedFile | None, references: list[ParsedFile]
) -> Source:
    if not parsed_source and not references:
        raise InputError("A test set needs a source or a reference.")
    layout_file = parsed_source or references[0]
    lines = layout_file.lines or []
    segment_count = len(strip_trailing_blanks(lines))
    if not segment_count:
        raise InputError(f"{layout_file.name} is empty.")
    # A trailing blank line is a segment if a reference has text at that index.
    max_reference_length = max(
        (len(strip_trailing_blanks(parsed.lines or [])) for parsed in references), default=0
    )
    if segment_count < max_reference_length <= len(lines):
        segment_count = max_reference_length
    return build_plain_source(
        direction, lines[:segment_count] if parsed_source else [""] * segment_count
    )


def _extract_source(parsed: ParsedFile, direction: str) -> Source | None:
    """Return the source that `parsed` contains for `direction`, if any."""
    texts = _select_texts(parsed, TextRole.SOURCE, direction)
    if len({text.direction for text in texts}) > 1:
        raise InputError(
            f"{parsed.name} holds several directions that could be {direction}: "
            f"{_format_directions(texts)}. Use a file with one of them."
        )
    if not texts:
        return None
    return build_source(direction, texts[0].documents, parsed.name, parsed.set_id)


def _build_blank_source(references: list[ParsedFile], direction: str) -> Source:
    """Build a source with the references' ids and empty segments, so that no reference leaks."""
    documents: dict[str, Document] = {}
    for parsed in references:
        for text in _select_texts(parsed, _get_reference_role(parsed), direction):
            for document in text.documents:
                blank_document = replace(document, segments=[""] * len(document.segments))
                documents.setdefault(document.id.casefold(), blank_document)
    first_file = references[0]
    if not documents:
        raise InputError(f"{first_file.name} holds no reference.")
    return build_source(direction, list(documents.values()), first_file.name, first_file.set_id)


def _select_texts(parsed: ParsedFile, role: TextRole, direction: str) -> list[ParsedText]:
    texts = parsed.get_texts(role)
    compatible_texts = [
        text
        for text in texts
        if language_tags.is_compatible_direction(text.source_lang, text.target_lang, direction)
    ]
    if texts and not compatible_texts:
        raise InputError(
            f"The {role.value} in {parsed.name} is for {_format_directions(texts)}, "
            f"not for {direction.replace('und-', '?-')}."
        )
    exact_texts = [
        text
        for text in compatible_texts
        if language_tags.is_exact_direction(text.source_lang, text.target_lang, direction)
    ]
    return exact_texts if exact_texts and role is TextRole.SOURCE else compatible_texts


def _format_directions(texts: list[ParsedText]) -> str:
    return ", ".join(list(dict.fromkeys(text.direction for text in texts))[:8])


def _get_reference_role(parsed: ParsedFile) -> TextRole:
    """Return the role of the references in `parsed`, which may be formatted as a submission."""
    return TextRole.REFERENCE if parsed.get_texts(TextRole.REFERENCE) else TextRole.OUTPUT


def _collect_references(files: list[ParsedFile], source: Source) -> dict[str, list[str]]:
    return _deduplicate_names(
        stream for parsed in files for stream in _iterate_reference_streams(parsed, source)
    )


def _iterate_reference_streams(parsed: ParsedFile, source: Source) -> NamedStreams:
    if parsed.lines is None:
        role = _get_reference_role(parsed)
        streams = list(_iterate_streams(parsed, role, source, allow_partial=True))
    else:
        reference = _match_plain_reference(parsed.lines, source, parsed.name)
        streams = [(_get_file_stem(parsed), reference)]
    if not any(segment.strip() for _, segments in streams for segment in segments):
        raise InputError(f"{parsed.name} holds no reference text.")
    yield from streams


def _match_plain_reference(lines: list[str], source: Source, name: str) -> list[str]:
    """Match `lines` to `source`. They may omit the test suites, which have no reference."""
    scored_count = sum(source.scored)
    is_short = len(lines) < len(source.scored)
    if is_short and len(strip_trailing_blanks(lines, scored_count)) == scored_count:
        line_iterator = iter(lines)
        return [next(line_iterator) if is_scored else "" for is_scored in source.scored]
    return match_lines(lines, source, name)


def _iterate_streams(
    parsed: ParsedFile, role: TextRole, source: Source, *, allow_partial: bool = False
) -> NamedStreams:
    is_optional = [
        allow_partial or role is TextRole.REFERENCE or not is_scored for is_scored in source.scored
    ]
    texts = _select_texts(parsed, role, source.direction)
    for text in texts:
        label = f"{text.name} in {parsed.name}" if text.name and len(texts) > 1 else parsed.name
        segments = match_documents(text.documents, source, label, is_optional=is_optional)
        yield text.name or _get_file_stem(parsed), segments


def _get_file_stem(parsed: ParsedFile) -> str:
    return _EXTENSION.sub("", PurePosixPath(parsed.name).name) or "reference"


def _deduplicate_names(streams: NamedStreams) -> dict[str, list[str]]:
    """Key `streams` by their truncated names, adding a numeric suffix to duplicates."""
    streams_by_name: dict[str, list[str]] = {}
    for full_name, segments in streams:
        name = stem = full_name[:_MAX_NAME_CHARACTERS]
        suffix = 1
        while name in streams_by_name:
            suffix += 1
            name = f"{stem}-{suffix}"
        streams_by_name[name] = segments
    return streams_by_name


def _check_reference_coverage(corpus: Corpus) -> None:
    """Raise `InputError` if a scored document of several segments has no reference text.

    An individual blank reference is valid, and is scored as zero words.
    """
    source = corpus.source
    if not any(source.scored):
        raise InputError("The test set has only test suites, so nothing in it can be scored.")
    for document, indices in group_indices_by_document(source).items():
        has_reference = any(
            reference[index].strip()
            for reference in corpus.references.values()
            for index in indices
        )
        if len(indices) > 1 and source.scored[indices[0]] and not has_reference:
            raise InputError(
                f"Document {document} has no reference. Add one, or mark it as a test suite."
            )
