"""Assign each part of an upload to a source. An ambiguous assignment is an error."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from evaluation.corpus import File, Output, Source
from evaluation.direction import Direction
from evaluation.errors import InputError
from evaluation.formats.archives import extract_files, is_zip
from evaluation.formats.detection import parse_file
from evaluation.formats.matching import SourceIndex, match_documents, match_lines
from evaluation.formats.parsed_file import Document, ParsedFile, ParsedText, TextRole
from evaluation.text import language_tags

_LANGUAGE_TAG = r"([A-Za-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_][A-Z]{2})?)"
_SEPARATED_PAIR = re.compile(
    rf"(?<![A-Za-z])(?={_LANGUAGE_TAG}(-to-|_to_|[-_2]){_LANGUAGE_TAG}(?![A-Za-z]))"
)
_JOINED_PAIR = re.compile(r"(?<![A-Za-z])([a-z]{2})()([a-z]{2})(?![A-Za-z])")
_DOCUMENTATION_NAME = re.compile(r"readme|licen[cs]e|metadata|description|.*\.(?:md|pdf)$", re.I)


class MultipleSystemsError(InputError):
    """The file has more than one output for a source, as a published WMT XML test set does."""


@dataclass
class _UploadPart:
    """The content of one upload member that belongs to one source."""

    parsed: ParsedFile
    documents_by_system: dict[str, list[Document]] = field(
        default_factory=lambda: defaultdict(list)
    )


def read_outputs(file: File, sources: Sequence[Source]) -> list[Output]:
    members = extract_files(file)
    documentation_names = [
        member.name
        for member in members
        if _DOCUMENTATION_NAME.match(PurePosixPath(member.name).name)
    ]
    if len(documentation_names) == len(members):
        documentation_names = []
    router = _UploadRouter(sources, uses_file_names=is_zip(file) or len(sources) > 1)
    for member in members:
        if member.name not in documentation_names:
            router.route_member(member)
    if not router.parts:
        if not router.other_directions:
            raise InputError(f"{file.name} is empty.")
        expected = " or ".join(source.direction.removeprefix("und-") for source in sources)
        raise InputError(
            f"{file.name} is for {_format_names(router.other_directions)}, not for {expected}."
        )
    ignored_names = router.other_directions + documentation_names
    ignored_suffix = f"; left out: {_format_names(ignored_names)}" if ignored_names else ""
    outputs = []
    for source in sources:
        if part := router.parts.get(source.direction):
            name = part.parsed.name
            location = name if name == file.name else f"{name} in {file.name}"
            origin = f"{location}, {part.parsed.format}{ignored_suffix}"
            outputs.append(Output(source.direction, _match_part(part, source), origin))
    return outputs


def _match_part(part: _UploadPart, source: Source) -> list[str]:
    name = part.parsed.name
    if part.parsed.lines is not None:
        segments = match_lines(part.parsed.lines, source, name)
    else:
        # System names with disjoint documents form one output; overlapping ones form several.
        groups = part.documents_by_system.values()
        ids_by_system = [{document.id for document in group} for group in groups]
        if sum(map(len, ids_by_system)) > len(set().union(*ids_by_system)):
            systems = _format_names(list(part.documents_by_system))
            raise MultipleSystemsError(
                f"{name} holds several systems ({systems}). Send one at a time."
            )
        documents = [document for group in groups for document in group]
        segments = match_documents(documents, source, name)
    if not any(segment.strip() for segment in segments):
        raise InputError(f"Every segment of {name} is empty.")
    return segments


class _UploadRouter:
    def __init__(self, sources: Sequence[Source], *, uses_file_names: bool) -> None:
        self.sources = sources
        # False for a non-zip upload with one source: its file name does not declare a direction.
        self.uses_file_names = uses_file_names
        self.parts: dict[str, _UploadPart] = {}
        self.other_directions: list[str] = []

    @cached_property
    def source_indexes(self) -> dict[str, SourceIndex]:
        return {source.direction: SourceIndex(source) for source in self.sources}

    def route_member(self, member: File) -> None:
        parsed = parse_file(member)
        all_directions = [source.direction for source in self.sources]
        if parsed.lines is not None:
            if directions := self._filter_by_file_name(member.name, all_directions):
                direction = self._require_single_direction(directions, member.name)
                self._get_or_create_part(parsed, direction)
            return
        texts = parsed.get_texts(TextRole.OUTPUT) or parsed.get_texts(TextRole.REFERENCE)
        if not texts:
            raise InputError(
                f"{member.name} holds no translations. They belong in hyp elements (WMT XML), "
                "a tstset (SGML) or hypothesis fields (JSON Lines)."
            )
        for text in texts:
            directions = _select_directions(text.source_lang, text.target_lang, all_directions)
            if not directions:
                self.other_directions.append(text.direction.removeprefix("?-"))
            elif len(directions) > 1 or not text.target_lang:
                directions = self._filter_by_file_name(member.name, directions)
            if directions:
                self._route_documents(parsed, text, directions)

    def _route_documents(self, parsed: ParsedFile, text: ParsedText, directions: list[str]) -> None:
        for document in text.documents:
            candidates = directions
            if len(directions) > 1:
                candidates = [
                    candidate
                    for candidate in directions
                    if self.source_indexes[candidate].resolve_document_id(document.id)
                ]
            direction = self._require_single_direction(
                candidates, f"document {document.id} of {parsed.name}"
            )
            part = self._get_or_create_part(parsed, direction)
            part.documents_by_system[text.name].append(document)

    def _filter_by_file_name(self, name: str, directions: list[str]) -> list[str]:
        """Return the `directions` that the path `name` permits: all, if it has no language pair."""
        if not self.uses_file_names:
            return directions
        pairs = list(_find_language_pairs(name))
        if named_directions := {
            direction
            for first, second, _ in pairs
            for direction in _select_directions(first, second, directions)
        }:
            return sorted(named_directions)
        parsed_directions = [Direction.from_string(direction) for direction in directions]
        known_languages = {
            language_tags.get_primary_language(tag)
            for direction in parsed_directions
            for tag in (direction.source, direction.target)
        }
        for first, second, separator in pairs:
            # Many short words are language codes, as in my-run, so also require a known language.
            languages = {language_tags.get_primary_language(tag) for tag in (first, second)}
            is_two_letter = len(first) == len(second) == 2
            if separator == "-" and (
                languages <= known_languages or (is_two_letter and languages & known_languages)
            ):
                self.other_directions.append(f"{first}-{second}")
                return []
        return directions

    def _require_single_direction(self, directions: list[str], subject: str) -> str:
        if len(directions) != 1:
            raise InputError(
                f"Cannot tell which direction {subject} is for. Choose one, put it in the file's "
                f"name (as in {self.sources[0].direction}.txt), or give src_lang and tgt_lang."
            )
        return directions[0]

    def _get_or_create_part(self, parsed: ParsedFile, direction: str) -> _UploadPart:
        part = self.parts.get(direction) or self.parts.setdefault(direction, _UploadPart(parsed))
        if part.parsed is not parsed:
            raise InputError(
                f"Both {part.parsed.name} and {parsed.name} could be the output for "
                f"{direction.removeprefix('und-')}. Send one file for each direction."
            )
        return part


def _select_directions(source_lang: str, target_lang: str, directions: list[str]) -> list[str]:
    exact_matches = [
        direction
        for direction in directions
        if language_tags.is_exact_direction(source_lang, target_lang, direction)
    ]
    return exact_matches or [
        direction
        for direction in directions
        if language_tags.is_compatible_direction(source_lang, target_lang, direction)
    ]


def _find_language_pairs(name: str) -> Iterator[tuple[str, str, str]]:
    """Yield (first tag, second tag, separator) for each language pair in the path `name`."""
    tail = name[-500:]
    for first, separator, second in _SEPARATED_PAIR.findall(tail) + _JOINED_PAIR.findall(tail):
        if language_tags.parse_language_tag(first) and language_tags.parse_language_tag(second):
            yield first, second, separator


def _format_names(names: list[str]) -> str:
    distinct_names = [name[:100] or "unnamed" for name in dict.fromkeys(names)]
    suffix = f" and {len(distinct_names) - 8} more" if distinct_names[8:] else ""
    return ", ".join(distinct_names[:8]) + suffix
