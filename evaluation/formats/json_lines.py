"""WMT25 JSON Lines: one document per line, with a blank line between its paragraphs."""

import json
import re
from typing import Any

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.documents import ID_SEPARATOR
from evaluation.formats.limits import UPLOAD_LIMITS
from evaluation.formats.parsed_file import Document, ParsedFile, TextRole, collapse_lines
from evaluation.formats.plain import iterate_lines

_FORMAT_LABEL = "JSON Lines"
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")
_INVALID_CHARACTER = re.compile("[\0\ud800-\udfff]")
_ID_PREFIX = re.compile(rf"([a-z]{{2,3}}(?:_\w+?)?)-([a-z]{{2,3}}(?:_\w+?)?){ID_SEPARATOR}")


def parse_file(file: File) -> ParsedFile:
    name = file.name
    parsed = ParsedFile(name, _FORMAT_LABEL)
    paragraph_count = 0
    for line_number, line in enumerate(iterate_lines(file), 1):
        # Concatenated files contain a byte-order mark at the start of each part.
        if line := line.lstrip("\ufeff").strip():
            record = _DocumentRecord(line, f"Line {line_number} of {name}")
            paragraph_count += record.add_documents(parsed)
            if paragraph_count > UPLOAD_LIMITS.max_lines:
                raise InputError(
                    f"{name} has more than the limit of {UPLOAD_LIMITS.max_lines:,} paragraphs."
                )
    return parsed


class _DocumentRecord:
    def __init__(self, line: str, location: str) -> None:
        self.location = location
        try:
            self.fields = json.loads(line)
        except RecursionError:
            raise InputError(f"{location} is nested too deeply.") from None
        except ValueError:
            self.fields = None
        if not isinstance(self.fields, dict):
            raise InputError(f"{location} is not a whole JSON object. Write one document a line.")

    def add_documents(self, parsed: ParsedFile) -> int:
        """Add the record's texts to `parsed`, and return their total paragraph count."""
        doc_id = self._get_label("doc_id")
        if not doc_id:
            raise InputError(f"{self.location} has no doc_id.")
        prefix = _ID_PREFIX.match(doc_id[:200])
        source_lang = self._get_label("src_lang") or (prefix[1] if prefix else "")
        target_lang = self._get_label("tgt_lang") or (prefix[2] if prefix else "")
        is_scored = self._get_label("collection_id") != "testsuites"
        paragraph_count, source = 0, None
        for role, name, key, value in self._list_texts():
            paragraphs = _PARAGRAPH_BREAK.split(self._validate_string(key, value))
            segments = [collapse_lines(paragraph) for paragraph in paragraphs]
            domain = self._get_label("domain")
            document = Document(doc_id, segments, None, domain, is_scored, source)
            parsed.add_document(document, role, name, source_lang, target_lang)
            paragraph_count += len(segments)
            if role is TextRole.SOURCE:
                source = document
        if not paragraph_count:
            raise InputError(f"{self.location} has no hypothesis.")
        return paragraph_count

    def _list_texts(self) -> list[tuple[TextRole, str, str, Any]]:
        """Return (role, text name, JSON key, value) for each text in the record."""
        texts = []
        if "src_text" in self.fields:
            texts.append((TextRole.SOURCE, "", "src_text", self.fields["src_text"]))
        if "hypothesis" in self.fields:
            system = self._get_label("system")
            texts.append((TextRole.OUTPUT, system, "hypothesis", self.fields["hypothesis"]))
        if isinstance(references := self.fields.get("refs"), dict):
            for name, value in references.items():
                text = value.get("ref") if isinstance(value, dict) else value
                texts.append(
                    (TextRole.REFERENCE, self._validate_string("refs", name), "refs", text)
                )
        return texts

    def _get_label(self, key: str) -> str:
        value = self.fields.get(key)
        if value is None:
            return ""
        return collapse_lines(
            self._validate_string(key, str(value) if isinstance(value, int) else value)
        )

    def _validate_string(self, key: str, value: object) -> str:
        if not isinstance(value, str):
            raise InputError(f"{self.location}: {key} must be a string.")
        if _INVALID_CHARACTER.search(value):
            raise InputError(f"{self.location}: {key} holds a null or half of a Unicode character.")
        return value
