"""Match an output's rows to the words of a test set."""

import re
from collections import Counter
from collections.abc import Sequence

from evaluation.corpus import File, Note, Output, Source
from evaluation.errors import InputError
from evaluation.kinds.segmentation.answers import (
    is_dissimilar,
    make_segment,
    split_morphs,
    split_segment,
)
from evaluation.kinds.segmentation.gold import format_word_list
from evaluation.kinds.segmentation.rows import WordRow, read_rows
from evaluation.kinds.tabular import require_single_source

_ROW_WITHOUT_TAB = re.compile(r'"?([^ ,;"]+)"?[ ,;]+(?!@@)(.+)')


def read_output(file: File, sources: Sequence[Source]) -> list[Output]:
    rows = read_rows(file)
    row_words = {row.word for row in rows}
    matching_sources = [
        source
        for source in sources
        if 2 * len(row_words.intersection(source.segments)) > len(row_words)
    ]
    source = require_single_source(file, matching_sources or sources)
    source_words = set(source.segments)
    if not matching_sources and 2 * sum(row.answer in source_words for row in rows) > len(rows):
        raise InputError(f"{file.name} has the morphs before the word. Swap its columns.")
    if not any(row.answer for row in rows):
        segments, method = _match_by_line(rows, source.segments, file), "one answer a line"
    elif matching_sources or len(rows) != len(source.segments):
        segments, method = _match_by_word(rows, source.segments, file), "matched by word"
    else:
        # SIGMORPHON's scorer ignores the words, and one published run relies on that.
        # `check_output` reports it.
        segments = [make_segment(row.word, [row.answer or ""]) for row in rows]
        method = "matched by position, as its words are not the test set's"
    return [Output(source.direction, segments, f"{file.name}, {method}")]


def check_output(segments: Sequence[str], source: Source) -> list[Note]:
    other_word_count = dissimilar_count = empty_morph_count = split_count = 0
    for word, segment in zip(source.segments, segments, strict=True):
        output_word, answers = split_segment(segment)
        morphs = split_morphs(answers[0])
        other_word_count += output_word != word
        dissimilar_count += is_dissimilar(word, answers[0])
        empty_morph_count += "" in morphs
        split_count += len(morphs) > 1
    notes = []
    row_count = len(segments)
    if other_word_count:
        message = (
            f"{other_word_count:,} of {row_count:,} rows are for other words than the test set's."
        )
        notes.append(Note("other-words", f"{message} Is this the output for another set?"))
    elif 4 * dissimilar_count > row_count:
        message = f"{dissimilar_count:,} of {row_count:,} answers hardly resemble their words."
        notes.append(Note("unlike-words", f"{message} Check the order, columns and script."))
    if empty_morph_count:
        message = (
            f"{empty_morph_count:,} of {row_count:,} answers are empty, "
            "or have a stray '@@' or space."
        )
        notes.append(Note("empty-morphs", f"{message} Each empty morph counts as a wrong one."))
    if not split_count:
        notes.append(Note("unsplit", "No word is split. Separate morphs with ' @@' or a space."))
    return notes


def _match_by_word(rows: Sequence[WordRow], words: Sequence[str], file: File) -> list[str]:
    expected_counts = Counter(words)
    answers_by_word: dict[str, list[str]] = {}
    for line_number, word, answer in rows:
        if word not in expected_counts:
            raise InputError(
                f"Line {line_number} of {file.name} is for '{word[:40]}', "
                "which is not in the test set. "
                "Write the word as it was given, a tab, then its morphs."
            )
        answers_by_word.setdefault(word, []).append(answer or "")
    if missing_words := [word for word in expected_counts if word not in answers_by_word]:
        raise InputError(f"{file.name} has no row for {format_word_list(missing_words)}.")
    for word, answers in answers_by_word.items():
        if len(answers) != expected_counts[word]:
            if len(set(answers)) > 1:
                raise InputError(f"{file.name} has differing answers for '{word[:40]}'. Keep one.")
            answers_by_word[word] = answers[:1] * expected_counts[word]
    return [make_segment(word, [answers_by_word[word].pop()]) for word in reversed(words)][::-1]


def _match_by_line(rows: Sequence[WordRow], words: Sequence[str], file: File) -> list[str]:
    """Morfessor and most splitters print only the morphs, in input order."""
    source_words = set(words)
    matches = (_ROW_WITHOUT_TAB.fullmatch(row.word) for row in rows)
    if 2 * sum(1 for match in matches if match and match[1] in source_words) > len(rows):
        raise InputError(f"{file.name} needs a tab between each word and its morphs.")
    if len(rows) != len(words):
        raise InputError(
            f"{file.name} has {len(rows):,} answers for {len(words):,} words. "
            "Write each word, a tab, then its morphs."
        )
    return [make_segment(word, [row.word]) for word, row in zip(words, rows, strict=True)]
