"""Word lists and their gold answers."""

import re
from collections.abc import Sequence

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.kinds.segmentation import lattices
from evaluation.kinds.segmentation.answers import MAX_ANSWERS, make_segment
from evaluation.kinds.segmentation.rows import WordRow

_ALTERNATIVE_SEPARATOR = re.compile(r", (?!@@)")  # as in Morpho Challenge: "a b, ab"


def is_labelled(rows: Sequence[WordRow]) -> bool:
    return any(row.answer for row in rows)


def list_words(rows: Sequence[WordRow], file: File) -> list[str]:
    """Return the words to segment, without their answers.

    Several rows for one word are alternative answers, and the word counts once. A file with a
    duplicate row is running text, in which every row counts.
    """
    for row in rows:
        # Such a line would expose its answer to the participants as part of the word.
        if not row.word or "@@" in row.word or " ||| " in row.word:
            raise InputError(
                f"Line {row.line_number} of {file.name} must start with a word, "
                "with a tab before any segmentation."
            )
    words = [row.word for row in rows]
    if not is_labelled(rows) and 2 * sum(map(_has_columns, words)) > len(words):
        raise InputError(f"{file.name} must hold one word a line, with a tab before any answer.")
    is_running_text = len({row[1:] for row in rows}) < len(rows)
    return words if is_running_text else list(dict.fromkeys(words))


def parse_gold_answers(rows: Sequence[WordRow], file: File) -> dict[str, list[str]]:
    answers: dict[str, list[str]] = {}
    for line_number, word, cell in rows:
        if not (alternatives := _split_alternatives(word, cell or "")):
            raise InputError(
                f"Line {line_number} of {file.name} has no segmentation. "
                "Write the word, a tab, then its morphs."
            )
        word_answers = answers.setdefault(word, [])
        for answer in alternatives:
            if answer not in word_answers:
                word_answers.append(answer)
        if len(word_answers) > MAX_ANSWERS:
            raise InputError(
                f"The word on line {line_number} of {file.name} has more than the limit of "
                f"{MAX_ANSWERS} answers."
            )
    return answers


def align_gold(rows: Sequence[WordRow], file: File, words: Sequence[str]) -> list[str]:
    answers = parse_gold_answers(rows, file)
    if missing_words := [word for word in words if word not in answers]:
        raise InputError(f"{file.name} has no segmentation for {format_word_list(missing_words)}.")
    return [make_segment(word, answers[word]) for word in words]


def format_word_list(words: Sequence[str]) -> str:
    distinct_words = list(dict.fromkeys(words))
    quoted = ", ".join(f"'{word[:40]}'" for word in distinct_words[:3])
    return quoted + (f" and {len(distinct_words) - 3:,} more" if len(distinct_words) > 3 else "")


def _split_alternatives(word: str, cell: str) -> list[str]:
    if cell.startswith(lattices.PREFIX):
        return lattices.list_paths(cell)
    return list(filter(None, [cell] if "," in word else _ALTERNATIVE_SEPARATOR.split(cell)))


def _has_columns(line: str) -> bool:
    return any(separator in line[1:] for separator in " ,;")
