"""Keys for running text, independent of format, column, case, spacing and tokenization.

Text is split at punctuation into clauses. That one rule also splits the cells of any table, the
elements of any markup and the strings of any JSON, and is unaffected by joined or split lines.
"""

import html
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from itertools import batched

import numpy as np
from numpy.typing import NDArray

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.exposure.fingerprints import Fragment, Secret
from evaluation.formats.archives import extract_files
from evaluation.formats.detection import parse_file
from evaluation.formats.limits import TRAINING_LIMITS
from evaluation.formats.parsed_file import TextRole
from evaluation.formats.plain import iterate_lines

DISTINCTIVE_WEIGHT = 25  # about six words; shorter text, such as "Thank you.", recurs by itself
_CELL_SEPARATOR, _CLAUSE_SEPARATOR = "\t", ","
_SYLLABIC_CHARACTER = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"
_JSON_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[ntr])")
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_LINE_NUMBER = re.compile(r"^( *[0-9]+) ", re.MULTILINE)


def list_members(files: Sequence[File]) -> list[File]:
    return [member for file in files for member in extract_files(file, limits=TRAINING_LIMITS)]


def extract_keys(files: Sequence[File]) -> Iterator[str]:
    for member in list_members(files):
        yield from _extract_line_keys(iterate_lines(member, limits=TRAINING_LIMITS))
        if member.data[:4096].translate(None, b"\xef\xbb\xbf\xff\xfe\0").lstrip().startswith(b"<"):
            yield from _extract_line_keys(_read_markup_segments(member))


def list_secrets(segments: Iterable[str]) -> Iterator[Secret]:
    for line in _normalize_lines(segments):
        clauses = _split_clauses(line)
        fragments = [
            Fragment(clause, weight, weight >= DISTINCTIVE_WEIGHT)
            for clause in clauses
            for weight in [
                len(clause) + 2 * len(_compile_pattern(_SYLLABIC_CHARACTER).findall(clause))
            ]
        ]
        weight = sum(fragment.weight for fragment in fragments)
        yield Secret(["".join(clauses)], fragments, weight >= DISTINCTIVE_WEIGHT)


def normalize_cells(cells: Iterable[str]) -> list[str]:
    """Return one key for each cell: its letters and digits, case-folded."""
    return ["".join(_split_clauses(line)) for line in _normalize_lines(cells)]


def _read_markup_segments(file: File) -> Iterator[str]:
    """A segment in XML or SGML may span several lines."""
    with suppress(InputError):  # other markup is compared by line only
        parsed = parse_file(file)
        for text in (text for role in TextRole for text in parsed.get_texts(role)):
            for document in text.documents:
                yield from document.segments


def _extract_line_keys(lines: Iterable[str]) -> Iterator[str]:
    for block in batched(lines, 20_000, strict=False):
        text = _normalize_block(block)
        cells = text.replace(_CLAUSE_SEPARATOR, "")
        yield from {
            *cells.replace(_CELL_SEPARATOR, "").split(),
            *cells.split(),
            *_split_clauses(text),
        }


def _split_clauses(normalized: str) -> list[str]:
    return normalized.replace(_CLAUSE_SEPARATOR, " ").split()


def _normalize_lines(lines: Iterable[str]) -> Iterator[str]:
    for block in batched(lines, 20_000, strict=False):
        yield from _normalize_block(block).split("\n")


def _normalize_block(lines: Sequence[str]) -> str:
    """Keep the letters, digits and separators of `lines`, joined by line feeds."""
    text = "\0".join(lines)
    text = _JSON_ESCAPE.sub(lambda match: chr(int(match[1] or "9", 16) or 9), text)
    text = _ENTITY.sub(lambda match: html.unescape(f"&{match[1]};"), text)
    text = text.replace("\n", " ").replace("\0", "\n")
    text = _LINE_NUMBER.sub(rf"\1{_CLAUSE_SEPARATOR}", text)
    text = unicodedata.normalize("NFKC", text).casefold()
    code_points = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
    translated = _build_translation_table()[code_points]
    return translated[translated != 0].tobytes().decode("utf-32-le")


@cache
def _compile_pattern(pattern: str) -> re.Pattern[str]:
    """Every kind imports this module, and `podium score` must not wait for `regex` to load."""
    return import_module("regex").compile(pattern)


@cache
def _build_translation_table() -> NDArray[np.uint32]:
    """Map each code point to itself, to a separator, or to 0 if it is ignored."""
    code_points = np.arange(sys.maxunicode + 1, dtype="<u4")
    alphabet = code_points.tobytes().decode("utf-32-le", "surrogatepass")
    table = np.zeros_like(code_points)
    for pattern, replacement in (
        (r"[\p{L}\p{M}\p{N}\n]+", ""),
        # Single quotation marks are also apostrophes, which tokenizers rewrite.
        (r"(?V1)[[\p{Term}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\"_=]--[‘’]]+", _CLAUSE_SEPARATOR),
        (r"[\t|<>]+", _CELL_SEPARATOR),
    ):
        for match in _compile_pattern(pattern).finditer(alphabet):
            span = slice(*match.span())
            table[span] = ord(replacement) if replacement else code_points[span]
    return table
