"""Detect a file's format from its content, because names and extensions are unreliable."""

import re
from importlib import import_module

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats import json_lines
from evaluation.formats.decoding import decode_blocks
from evaluation.formats.limits import MAX_MARKUP_TAGS
from evaluation.formats.parsed_file import ParsedFile
from evaluation.formats.plain import iterate_lines

_PLAIN_TEXT_LABEL = "plain text"
_PROLOGUE = r"(?:\s*+(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>))*+"
_ROOT_ELEMENT = re.compile(_PROLOGUE + r"\s*+<([A-Za-z]+)(?=[\s/>])([^<>]{0,2000})", re.S | re.I)
_SGML_ROOTS = {"srcset", "refset", "tstset", "mteval"}
_JSON_START = re.compile(r'\s*+(?:\[\s*+)?\{\s*+(["\'])[^"\n]{1,100}?\1\s*:')
_NON_OBJECT_LINE = re.compile(r"^[ \t\r]*+[^{\n]", re.M)
_LEADING_TEXT = re.compile(
    r'(?:.*+\n){1,5}?(?=[ \t]*+(?:<(?:dataset|srcset|refset|tstset)[\s>]|\{.*"doc_id"\s*:))'
)


def parse_file(file: File) -> ParsedFile:
    """Parse `file`, which must already be extracted from any archive."""
    head = next(decode_blocks(file), "").lstrip("\ufeff")
    if root := _ROOT_ELEMENT.match(head):
        element, attributes = root[1].lower(), root[2].lower()
        if element == "dataset":
            return _parse_markup("wmt_xml", file)
        if element in _SGML_ROOTS or (element in ("doc", "seg") and "id=" in attributes):
            return _parse_markup("sgml", file)
    if _JSON_START.match(head) and ("doc_id" in head or not _NON_OBJECT_LINE.search(head)):
        return json_lines.parse_file(file)
    if leading_text := _LEADING_TEXT.match(head):
        line_number = leading_text[0].count("\n") + 1
        raise InputError(
            f"{file.name} looks like XML, SGML or JSON Lines from line {line_number}. "
            "Remove what comes before it."
        )
    if head.lstrip().startswith(("<?xml", "{\\rtf", "%PDF-", "<!DOCTYPE")):
        raise InputError(
            f"{file.name} is not in a format that can be read: plain text, WMT XML, SGML, "
            "CWMT XML or JSON Lines."
        )
    return ParsedFile(file.name, _PLAIN_TEXT_LABEL, list(iterate_lines(file)))


def _parse_markup(module_name: str, file: File) -> ParsedFile:
    if file.data.count(b"<") > MAX_MARKUP_TAGS:
        raise InputError(f"{file.name} has more than the limit of {MAX_MARKUP_TAGS:,} tags.")
    # Imported lazily: importing lxml takes ten times as long as reading a plain-text upload.
    return import_module(f"evaluation.formats.{module_name}").parse_file(file)
