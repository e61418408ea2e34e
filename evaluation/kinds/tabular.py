"""Reader functions shared by the kinds whose files are tables with one row per segment."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePosixPath

from evaluation.corpus import File, Output, Source
from evaluation.errors import InputError
from evaluation.formats.archives import extract_files
from evaluation.formats.documents import apply_documents_file, build_plain_source

_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')
_DOCUMENTATION_FILE = re.compile(r"(readme|metadata|description|licen[cs]e)\b.*|.*\.(md|pdf)", re.I)

type OutputReader = Callable[[File, Sequence[Source]], list[Output]]


def unquote_cell(cell: str) -> str:
    """Undo spreadsheet quoting. An unpaired quotation mark is text, which `csv` would misread."""
    match = _QUOTED_CELL.fullmatch(cell) if cell.startswith('"') else None
    return match[1].replace('""', '"') if match else cell


def make_source(direction: str, segments: list[str], documents: File | None) -> Source:
    source = build_plain_source(direction, segments)
    return apply_documents_file(source, documents) if documents else source


def get_reference_name(file: File) -> str:
    return PurePosixPath(file.name.removesuffix(".gz")).stem or "gold"


def merge_references(references_by_file: Sequence[Mapping[str, list[str]]]) -> dict[str, list[str]]:
    """Merge the references of several files, appending "+" to a duplicate name."""
    merged: dict[str, list[str]] = {}
    for references in references_by_file:
        for name, segments in references.items():
            while name in merged:
                name += "+"
            merged[name] = segments
    return merged


def match_outputs(
    upload: File, sources: Sequence[Source], read_output: OutputReader
) -> list[Output]:
    """Read each member of `upload` against the `sources` in its name, or else against all."""
    members = extract_files(upload)
    if len(members) > 1:
        members = [
            member
            for member in members
            if not _DOCUMENTATION_FILE.fullmatch(PurePosixPath(member.name).name)
        ]
    if not members:
        raise InputError(f"{upload.name} holds no output.")
    outputs: dict[str, Output] = {}
    for member in members:
        candidates = (
            _filter_by_name(member.name, sources)
            or _filter_by_name(upload.name, sources)
            or sources
        )
        for output in read_output(member, candidates):
            if output.direction in outputs:
                raise InputError(
                    f"{upload.name} holds more than one output for {output.direction}."
                )
            outputs[output.direction] = output
    return list(outputs.values())


def require_single_source(file: File, sources: Sequence[Source]) -> Source:
    if len(sources) != 1:
        raise InputError(
            f"It is not clear which test set {file.name} answers. "
            "Choose the direction, or put it in the file's name."
        )
    return sources[0]


def _filter_by_name(name: str, sources: Sequence[Source]) -> list[Source]:
    normalized_name = f"-{_normalize_name(name)}-"
    return [
        source for source in sources if f"-{_normalize_name(source.direction)}-" in normalized_name
    ]


def _normalize_name(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower())
