"""Match predictions to test sets."""

from collections.abc import Sequence

from evaluation.corpus import File, Note, Output, Source
from evaluation.direction import Direction
from evaluation.errors import InputError
from evaluation.formats.plain import read_lines
from evaluation.kinds.quality_estimation.scores import ScoreRow, align_scores, read_rows
from evaluation.kinds.tabular import require_single_source
from evaluation.text import language_tags


def read_output(file: File, sources: Sequence[Source]) -> list[Output]:
    rows_by_pair: dict[str | None, list[ScoreRow]] = {}
    for row in read_rows(read_lines(file), file.name):
        rows_by_pair.setdefault(row.language_pair, []).append(row)
    outputs = []
    for language_pair, rows in rows_by_pair.items():
        if language_pair is None:
            matching_sources = [source for source in sources if len(source.segments) == len(rows)]
            source = require_single_source(file, matching_sources or sources)
        else:
            source = _find_source(
                language_pair, sources, f"Line {rows[0].line_number} of {file.name}"
            )
        scores = align_scores(rows, len(source.segments), file.name)
        method = (
            "one score a line" if rows[0].segment_number is None else "matched by segment number"
        )
        outputs.append(Output(source.direction, scores, f"{file.name}, {method}"))
    return outputs


def check_output(segments: Sequence[str]) -> list[Note]:
    if len(segments) > 1 and len(set(map(float, segments))) == 1:
        return [Note("constant", "Every score is the same, so both correlations count as 0.")]
    return []


def _find_source(language_pair: str, sources: Sequence[Source], location: str) -> Source:
    source_lang, _, target_lang = language_pair.partition("-")
    for source in sources:
        expected = Direction.from_string(source.direction)
        # On the command line, the direction has at most the target language.
        if language_tags.is_compatible_tag(target_lang, expected.target) and (
            expected.source == expected.target
            or language_tags.is_compatible_tag(source_lang, expected.source)
        ):
            return source
    directions = ", ".join(source.direction for source in sources)
    raise InputError(f"{location} is for '{language_pair[:20]}', not for {directions}.")
