"""A translation lexicon from a GIZA++ A3 file."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator

import regex

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.limits import TRAINING_LIMITS
from evaluation.formats.plain import read_lines

_LINKED_WORD = regex.compile(r"\G\s*(\S+)\s+\(\{((?:\s+[0-9]{1,6})*)\s*\}\)")


def read_lexicon(file: File, source_words: Container[str]) -> dict[str, dict[str, float]]:
    """Return a lowercased lexicon whose source is the language with more of `source_words`."""
    link_counts = Counter(_read_links(file))
    if not link_counts:
        raise InputError(f"{file.name} has no aligned words.")
    margin = sum(
        (first in source_words) - (second in source_words) for first, second in link_counts
    )
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (first, second), count in link_counts.items():
        source, target = (first, second) if margin >= 0 else (second, first)
        counts[source][target] = count
    return {source: _normalize_counts(targets) for source, targets in counts.items()}


def _normalize_counts(counts: Counter[str]) -> dict[str, float]:
    total = counts.total()
    return {word: count / total for word, count in counts.items()}


def _read_links(file: File) -> Iterator[tuple[str, str]]:
    """A record is three lines: a header, a sentence, and the other's words with their links."""
    lines = enumerate(read_lines(file, limits=TRAINING_LIMITS), start=1)
    for line_number, header in lines:
        if not header.strip():
            continue
        if not header.lstrip().startswith("# Sentence pair"):
            raise _make_format_error(file, line_number, "should start with '# Sentence pair'")
        _, sentence = next(lines, (0, ""))
        _, alignment_line = next(lines, (0, ""))
        words = sentence.lower().split()
        entries = list(_LINKED_WORD.finditer(alignment_line))
        if not entries or entries[0][1] != "NULL" or alignment_line[entries[-1].end() :].strip():
            raise _make_format_error(
                file, line_number + 2, "should read like 'NULL ({ }) word ({ 1 2 })'"
            )
        for entry in entries[1:]:
            for position in map(int, entry[2].split()):
                if not 1 <= position <= len(words):
                    raise _make_format_error(
                        file, line_number + 2, f"links word {position} of {len(words)}"
                    )
                yield words[position - 1], entry[1].lower()


def _make_format_error(file: File, line_number: int, problem: str) -> InputError:
    return InputError(f"{file.name} is not a GIZA++ A3 file: line {line_number} {problem}.")
