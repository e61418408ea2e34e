"""NIST/WMT SGML and CWMT XML: srcset, refset or tstset > doc > p > seg.

Real files are not well-formed, so a lenient HTML parser reads the tags. It would also parse `<unk>`
as a tag and `&copy=1` as an entity, so the segment text is extracted first.
"""

import html
import re
from collections.abc import Mapping
from functools import lru_cache

from lxml import etree

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.limits import (
    MAX_SGML_BYTES,
    MAX_TAG_CHARACTERS,
    UPLOAD_LIMITS,
    format_megabytes,
)
from evaluation.formats.parsed_file import Document, ParsedFile, TextRole, collapse_lines
from evaluation.formats.plain import decode_text

_FORMAT_LABEL = "SGML"
_ROLES_BY_TAG = {"srcset": TextRole.SOURCE, "refset": TextRole.REFERENCE, "tstset": TextRole.OUTPUT}
_STRUCTURAL_TAG = re.compile(r"<!--|<(?:seg|doc|system|srcset|refset|tstset)(?=[\s>])[^<>]*>", re.I)
_SEGMENT_END = re.compile(r"</seg\s*>|(<seg\s+id\s*=)", re.I)
_ESCAPE = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")
_CANDIDATE_TAG = re.compile(r"<cand[\s>]")  # CWMT's n-best candidates follow the best one
_unescape_entity = lru_cache(html.unescape)


def parse_file(file: File) -> ParsedFile:
    name = file.name
    if len(file.data) > MAX_SGML_BYTES:
        raise InputError(
            f"{name} is larger than SGML's limit of {format_megabytes(MAX_SGML_BYTES)}."
        )
    text = decode_text(file)
    if "<!ENTITY" in text:
        raise InputError(f"{name} declares entities, which are not expanded. Remove its DOCTYPE.")
    tags, segments = _split_tags_and_segments(text, name)
    target = _SgmlTarget(name, segments)
    if tags:
        etree.fromstring("".join(tags), etree.HTMLParser(target=target, no_network=True))
    if target.segment_count != len(segments):
        raise InputError(f"{name} has a tag with an unclosed quotation mark.")
    return target.parsed


def _split_tags_and_segments(text: str, name: str) -> tuple[list[str], list[str]]:
    """Return the structural tags, rewritten as empty elements, and the text of each segment."""
    tags: list[str] = []
    segments, offset = [], 0
    while match := _STRUCTURAL_TAG.search(text, offset):
        tag, offset = match[0], match.end()
        if tag == "<!--":
            offset = text.find("-->", offset) % (len(text) + 1)
            continue
        if len(tag) > MAX_TAG_CHARACTERS:
            limit = f"{MAX_TAG_CHARACTERS:,} characters"
            raise InputError(f"{name} has a tag longer than the limit of {limit}.")
        if len(tags) == UPLOAD_LIMITS.max_lines:
            raise InputError(f"{name} has more than the limit of {len(tags):,} elements.")
        tags.append(tag[:-1].removesuffix("/") + " />")
        if tag[1:4].lower() != "seg":
            continue
        if tag.endswith("/>"):
            segments.append("")
            continue
        end_match = _SEGMENT_END.search(text, offset)
        if not end_match or end_match[1]:
            line_number = text.count("\n", 0, match.start()) + 1
            raise InputError(f"In {name}, the segment at line {line_number} has no </seg>.")
        segments.append(_extract_segment_text(text[offset : end_match.start()]))
        offset = end_match.end()
    return tags, segments


def _extract_segment_text(body: str) -> str:
    if "<" in body:
        body = _CANDIDATE_TAG.split(body, maxsplit=1)[0].strip()
        if body.startswith("<![CDATA[") and body.endswith("]]>"):
            return collapse_lines(body[9:-3].replace("]]><![CDATA[", ""))
    return collapse_lines(_ESCAPE.sub(lambda match: _unescape_entity(match[0]), body))


class _SgmlTarget:
    """An lxml parser target that pairs the structural tags with `segments`."""

    def __init__(self, name: str, segments: list[str]) -> None:
        self.parsed = ParsedFile(name, _FORMAT_LABEL)
        self.segments = segments
        self.segment_count = 0
        self.role = TextRole.OUTPUT
        self.set_attributes: Mapping[str, str] = {}
        self.system = ""
        self.doc_attributes: Mapping[str, str] = {}
        self.segment_ids: list[str] = []

    def start(self, tag: str, raw_attributes: Mapping[str, str]) -> None:
        attributes = {key: value.strip() for key, value in raw_attributes.items()}
        if tag == "seg":
            doc_id = self.doc_attributes.get("docid")
            if not doc_id or not attributes.get("id"):
                problem = f"in document {doc_id[:100]} has no id" if doc_id else "has no docid"
                raise InputError(f"In {self.parsed.name}, a segment {problem}.")
            self.segment_ids.append(attributes["id"])
            return
        self.close()
        self.doc_attributes = attributes if tag == "doc" else {}
        if tag in _ROLES_BY_TAG:
            self.role, self.set_attributes = _ROLES_BY_TAG[tag], attributes
            self.system = attributes.get("sysid") or attributes.get("refid", "")
            self.parsed.set_id = attributes.get("setid", "")
        elif tag == "system":
            self.system = attributes.get("sysid") or attributes.get("site", "")

    def close(self) -> None:
        """End the current document."""
        if not self.segment_ids:
            return
        start_index = self.segment_count
        self.segment_count += len(self.segment_ids)
        document = Document(
            self.doc_attributes["docid"],
            self.segments[start_index : self.segment_count],
            self.segment_ids,
            self.doc_attributes.get("genre", ""),
            is_scored=not self.doc_attributes.get("testsuite"),
        )
        self.segment_ids = []
        # A refset may use one sysid for all documents and distinguish references by site.
        document_system = "-".join(
            dict.fromkeys(filter(None, map(self.doc_attributes.get, ("sysid", "site"))))
        )
        # NIST's refid is an attribute of the set, whose documents may repeat the source's sysid.
        name = self.set_attributes.get("refid") or document_system or self.system
        languages = self.set_attributes.get("srclang", ""), self.set_attributes.get("trglang", "")
        self.parsed.add_document(
            document, self.role, "" if self.role is TextRole.SOURCE else name, *languages
        )
