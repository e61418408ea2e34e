"""Parse the lines of a word list, a gold file or an output."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.plain import read_lines
from evaluation.kinds.segmentation import lattices
from evaluation.kinds.segmentation.answers import (
    MAX_CHARACTERS,
    MAX_MORPHS,
    MORPH_SEPARATOR,
    split_morphs,
)
from evaluation.kinds.tabular import unquote_cell

_HEADER = re.compile(
    r"(word|token|form|input)s?\t(segments|segmentation|morphs|morphemes|gold|prediction)s?(\t.*)?",
    re.IGNORECASE,
)
_UNICODE_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_CDEC_SEPARATOR = re.compile(rf" \|\|\| {{1,9}}(?:# |(?={re.escape(lattices.PREFIX)}))")


class WordRow(NamedTuple):
    line_number: int
    word: str
    answer: str | None  # None if the line has one column


def read_rows(file: File) -> list[WordRow]:
    return parse_rows(read_lines(file), file.name)


def has_answers(lines: Sequence[str]) -> bool:
    """Whether most lines have a second column."""
    nonblank_lines = list(filter(None, map(str.strip, lines)))
    return 2 * sum("\t" in line or " ||| " in line for line in nonblank_lines) > len(nonblank_lines)


def parse_rows(lines: Sequence[str], file_name: str) -> list[WordRow]:
    """Skip blank lines, a header and the columns after the second."""
    text = unicodedata.normalize("NFC", "\n".join(lines))
    lines = _CDEC_SEPARATOR.sub("\t", _UNICODE_SPACE.sub(" ", text)).split("\n")
    rows = [
        _parse_row(line_number, line)
        for line_number, line in enumerate(lines, start=1)
        if line.strip()
    ]
    if rows and _HEADER.fullmatch(f"{rows[0].word}\t{rows[0].answer}"):
        del rows[0]
    if not rows:
        raise InputError(f"{file_name} is empty.")
    for row in rows:
        if len(lines[row.line_number - 1]) > MAX_MORPHS:
            _check_size(row, file_name)
    return rows


def _parse_row(line_number: int, line: str) -> WordRow:
    cells = line.split("\t", 2)
    word = unquote_cell(cells[0].strip())
    if len(cells) == 1:
        return WordRow(line_number, word, None)
    answer = unquote_cell(cells[1].rstrip()).rstrip()
    return WordRow(
        line_number, word, answer if answer.startswith(MORPH_SEPARATOR) else answer.lstrip()
    )


def _check_size(row: WordRow, file_name: str) -> None:
    if max(len(row.word), len(row.answer or "")) > MAX_CHARACTERS:
        raise InputError(
            f"Line {row.line_number} of {file_name} is longer than the limit of "
            f"{MAX_CHARACTERS:,} characters for a word or an answer."
        )
    if len(set(split_morphs(row.answer or row.word))) > MAX_MORPHS:
        raise InputError(
            f"Line {row.line_number} of {file_name} has more than the limit of "
            f"{MAX_MORPHS} different morphs."
        )
