"""Serialize a source for download. A `Source` contains no reference text, so none can leak."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from evaluation.corpus import File, Source
from evaluation.direction import Direction
from evaluation.errors import InputError
from evaluation.formats.detection import parse_file
from evaluation.formats.documents import ID_SEPARATOR, list_documents
from evaluation.formats.markup_writers import write_cwmt, write_sgml, write_wmt_xml
from evaluation.formats.plain import write_lines


class SourceWriter(NamedTuple):
    label: str
    extension: str
    format_lines: Callable[[Source], list[str]]


def _write_json_lines(source: Source) -> list[str]:
    direction = Direction.from_string(source.direction)
    # As in WMT25, an id starts with the direction, so that one file can contain all directions.
    prefix = "-".join(tag.replace("-", "_") for tag in (direction.source, direction.target))
    records = (
        {
            "doc_id": document.id
            if ID_SEPARATOR in document.id
            else prefix + ID_SEPARATOR + document.id,
            "collection_id": "general" if document.is_scored else "testsuites",
            "domain": document.domain,
            "src_lang": direction.source,
            "tgt_lang": direction.target,
            "src_text": "\n\n".join(document.segments),
        }
        for document in list_documents(source)
    )
    # JSON permits these characters in a string, but many readers treat them as line breaks.
    line_break_escapes = {
        ord(character): f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"
    }
    return [
        json.dumps(record, ensure_ascii=False).translate(line_break_escapes) for record in records
    ]


WRITERS = {
    "text": SourceWriter("Plain text", "txt", lambda source: source.segments),
    "xml": SourceWriter("WMT XML", "xml", write_wmt_xml),
    "sgml": SourceWriter("NIST/WMT SGML", "sgm", write_sgml),
    "cwmt": SourceWriter("CWMT XML", "cwmt.xml", write_cwmt),
    "jsonl": SourceWriter("WMT25 JSON Lines", "jsonl", _write_json_lines),
}


def write_source(source: Source, format_name: str) -> File:
    if format_name not in WRITERS:
        raise InputError(f"Unknown format '{format_name[:40]}'. Choose from {', '.join(WRITERS)}.")
    writer = WRITERS[format_name]
    return File(
        f"source.{source.direction}.{writer.extension}", write_lines(writer.format_lines(source))
    )


def write_output(segments: Sequence[str], source: Source) -> File:
    """Write `segments` as plain text, or as SGML if plain text would be misdetected."""
    file = File(f"output.{source.direction}.txt", write_lines(segments))
    try:
        if parse_file(file).lines is not None:
            return file
    except InputError:
        pass
    lines = write_sgml(replace(source, segments=list(segments)), set_tag="tstset")
    return File(f"output.{source.direction}.sgm", write_lines(lines))
