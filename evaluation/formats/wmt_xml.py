"""WMT XML: dataset > collection > doc > src, ref or hyp > p > seg."""

import re
from collections.abc import Mapping
from itertools import chain

from lxml import etree

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.decoding import decode_blocks
from evaluation.formats.limits import MAX_MARKUP_DEPTH
from evaluation.formats.parsed_file import Document, ParsedFile, TextRole, collapse_lines
from evaluation.limits import MAX_SEGMENT_CHARACTERS

_FORMAT_LABEL = "WMT XML"
_ROLES_BY_TAG = {"src": TextRole.SOURCE, "ref": TextRole.REFERENCE, "hyp": TextRole.OUTPUT}
# The text is already decoded, so the encoding in its XML declaration no longer applies.
_XML_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*>")


def parse_file(file: File) -> ParsedFile:
    target = _WmtXmlTarget(file.name)
    parser = etree.XMLParser(target=target, resolve_entities=False, no_network=True, load_dtd=False)
    blocks = decode_blocks(file)
    try:
        for block in chain([_XML_DECLARATION.sub(r"\1", next(blocks).lstrip("\ufeff"))], blocks):
            parser.feed(block.encode())
        parser.close()
    except etree.XMLSyntaxError as error:
        # lxml's message can quote the file, which may be a reference.
        raise InputError(
            f"{file.name} is not well-formed XML at line {error.lineno}. Check that the file is "
            "complete, and that & and < in the text are written &amp; and &lt;."
        ) from None
    return target.parsed


class _WmtXmlTarget:
    """An lxml parser target. It consumes events, so that no element tree is built."""

    def __init__(self, name: str) -> None:
        self.parsed = ParsedFile(name, _FORMAT_LABEL)
        self.open_tags: list[str] = []
        self.doc_attributes: dict[str, str] = {}
        self.documents: list[tuple[TextRole, dict[str, str], Document]] = []
        self.document: Document | None = None
        self.document_depth = 0
        self.text_chunks: list[str] | None = None
        self.character_count = 0
        self.is_in_test_suites = False

    def doctype(self, *_: str) -> None:
        raise InputError(
            f"{self.parsed.name} has a DOCTYPE. Remove it: entities and DTDs are not read."
        )

    def start(self, tag: str, raw_attributes: Mapping[str, str]) -> None:
        if len(self.open_tags) == MAX_MARKUP_DEPTH:
            raise self._build_error(
                f"elements are nested deeper than the limit of {MAX_MARKUP_DEPTH}"
            )
        if self.text_chunks is not None:
            raise self._build_error("a segment holds an element. Write < in the text as &lt;")
        # With entity resolution disabled, libxml2 reports & in an attribute as &#38;.
        attributes = {
            key: value.replace("&#38;", "&").strip() for key, value in raw_attributes.items()
        }
        if tag == "seg":
            self._start_segment(attributes)
        elif tag in _ROLES_BY_TAG and self.open_tags[-1:] == ["doc"]:
            is_scored = not (self.doc_attributes.get("testsuite") or self.is_in_test_suites)
            self.document = Document(
                self.doc_attributes["id"], [], [], self.doc_attributes.get("domain", ""), is_scored
            )
            self.document_depth = len(self.open_tags)
            self.documents.append((_ROLES_BY_TAG[tag], attributes, self.document))
        elif tag == "doc":
            if "doc" in self.open_tags or not attributes.get("id"):
                raise self._build_error("a doc element has no id, or lies inside another")
            self.doc_attributes = attributes
        elif tag == "collection":
            self.is_in_test_suites = attributes.get("id") == "testsuites"
        elif tag == "dataset":
            self.parsed.set_id = attributes.get("id", "")
        self.open_tags.append(tag)

    def _start_segment(self, attributes: Mapping[str, str]) -> None:
        if self.document is not None and self.document.ids is not None:
            if not attributes.get("id"):
                raise self._build_error("a segment has no id")
            self.document.ids.append(attributes["id"])
            self.text_chunks, self.character_count = [], 0
        elif "supplemental" not in self.open_tags:
            raise self._build_error("a segment lies outside src, ref and hyp")

    def data(self, text: str) -> None:
        if self.text_chunks is not None:
            self.text_chunks.append(text)
            self.character_count += len(text)
            if self.character_count > MAX_SEGMENT_CHARACTERS:
                limit = f"{MAX_SEGMENT_CHARACTERS:,} characters"
                raise self._build_error(f"a segment is longer than the limit of {limit}")

    def end(self, tag: str) -> None:
        self.open_tags.pop()
        if self.text_chunks is not None and self.document is not None:
            self.document.segments.append(collapse_lines("".join(self.text_chunks)))
            self.text_chunks = None
        elif self.document is not None and len(self.open_tags) == self.document_depth:
            self.document = None
        elif tag == "doc":
            self._end_document()
        elif tag == "collection":
            self.is_in_test_suites = False

    def _end_document(self) -> None:
        source_lang, source = next(
            (
                (attributes.get("lang", ""), document)
                for role, attributes, document in self.documents
                if role is TextRole.SOURCE
            ),
            ("", None),
        )
        for role, attributes, document in self.documents:
            if not document.segments:
                continue
            if role is TextRole.SOURCE:
                self.parsed.add_document(document, role, "", attributes.get("lang", ""), "")
            else:
                document.source = source
                name = attributes.get("system") or attributes.get("translator", "")
                self.parsed.add_document(
                    document, role, name, source_lang, attributes.get("lang", "")
                )
        self.documents = []

    def close(self) -> None:
        pass

    def _build_error(self, problem: str) -> InputError:
        location = f", at document {self.doc_attributes['id'][:100]}" if self.doc_attributes else ""
        return InputError(f"In {self.parsed.name}{location}: {problem}.")
