"""The format-independent result of parsing a file, before it is matched to a test set."""

from dataclasses import dataclass, field
from enum import Enum

from evaluation.errors import InputError
from evaluation.formats.limits import MAX_ID_CHARACTERS, MAX_TEXTS


class TextRole(Enum):
    SOURCE = "source"
    REFERENCE = "reference"
    OUTPUT = "output"


@dataclass(slots=True)
class Document:
    id: str
    segments: list[str] = field(default_factory=list)
    ids: list[str] | None = None  # None if segments are identified by their order only
    domain: str = ""
    is_scored: bool = True
    source: Document | None = None  # the document that it translates, if it is in the same file


@dataclass
class ParsedText:
    """One source, reference or system output. A language is "" if the file declares none."""

    role: TextRole
    name: str = ""
    source_lang: str = ""
    target_lang: str = ""
    documents: list[Document] = field(default_factory=list)

    @property
    def direction(self) -> str:
        return f"{self.source_lang or '?'}-{self.target_lang or '?'}"


@dataclass
class ParsedFile:
    """A file's content: `lines` for plain text, or `get_texts` for the formats with ids."""

    name: str
    format: str
    lines: list[str] | None = None
    set_id: str = ""
    _texts: dict[tuple[TextRole, str, str, str], ParsedText] = field(default_factory=dict)

    def add_document(
        self, document: Document, role: TextRole, name: str, source_lang: str, target_lang: str
    ) -> None:
        key = (role, name, source_lang, target_lang)
        labels = (document.id, document.domain, self.set_id, *key[1:], *(document.ids or ()))
        if max(map(len, labels)) > MAX_ID_CHARACTERS:
            raise InputError(
                f"{self.name} has an id longer than the limit of {MAX_ID_CHARACTERS} characters."
            )
        if key not in self._texts:
            if len(self._texts) == MAX_TEXTS:
                raise InputError(
                    f"{self.name} has more than the limit of {MAX_TEXTS} systems and directions."
                )
            self._texts[key] = ParsedText(*key)
        self._texts[key].documents.append(document)

    def get_texts(self, role: TextRole) -> list[ParsedText]:
        return [text for text in self._texts.values() if text.role is role]


def collapse_lines(text: str) -> str:
    """Join the lines of `text` with spaces, removing the enclosing file's indentation."""
    if "\n" not in text:
        return text.strip(" \t\r")
    return " ".join(filter(None, (part.strip(" \t\r") for part in text.split("\n"))))
