"""Write a source as the lines of a WMT XML, SGML or CWMT XML file."""

import re

from evaluation.corpus import Source
from evaluation.direction import Direction
from evaluation.formats.documents import list_documents

_INVALID_XML_CHARACTER = "[\x00-\x08\x0a-\x1f\ufffe\uffff]"


def write_wmt_xml(source: Source) -> list[str]:
    lang = Direction.from_string(source.direction).source
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        _format_start_tag("dataset", id=source.set_id),
    ]
    for document in list_documents(source):
        test_suite = "" if document.is_scored else "unscored"
        lines += [
            _format_start_tag(
                "doc", id=document.id, origlang=lang, domain=document.domain, testsuite=test_suite
            ),
            _format_start_tag("src", lang=lang) + "<p>",
            *_format_segments(document.ids or [], document.segments),
            "</p></src>",
            "</doc>",
        ]
    return [*lines, "</dataset>"]


def write_sgml(source: Source, doc_tag: str = "doc", set_tag: str = "srcset") -> list[str]:
    direction = Direction.from_string(source.direction)
    lines = [
        _format_start_tag(
            set_tag, setid=source.set_id, srclang=direction.source, trglang=direction.target
        )
    ]
    for document in list_documents(source):
        test_suite = "" if document.is_scored else "unscored"
        lines += [
            _format_start_tag(
                doc_tag, docid=document.id, genre=document.domain, testsuite=test_suite
            ),
            *_format_segments(document.ids or [], document.segments),
            f"</{doc_tag}>",
        ]
    return [*lines, f"</{set_tag}>"]


def write_cwmt(source: Source) -> list[str]:
    return ['<?xml version="1.0" encoding="UTF-8"?>', *write_sgml(source, "DOC")]


def _escape_xml(text: str) -> str:
    """Escape `text` for XML. Control characters, which XML cannot represent, become spaces."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(_INVALID_XML_CHARACTER, " ", text)


def _format_start_tag(element: str, **attributes: str) -> str:
    """Return a start tag for `element`, omitting `attributes` with empty values."""
    values = {key: _escape_xml(value).replace('"', "&quot;") for key, value in attributes.items()}
    return (
        f"<{element}" + "".join(f' {key}="{value}"' for key, value in values.items() if value) + ">"
    )


def _format_segments(ids: list[str], segments: list[str]) -> list[str]:
    pairs = zip(ids, segments, strict=True)
    return [
        f"{_format_start_tag('seg', id=segment_id)}{_escape_xml(text)}</seg>"
        for segment_id, text in pairs
    ]
