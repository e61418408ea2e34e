"""Reading line-aligned source and target files."""

from collections.abc import Sequence

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.limits import TRAINING_LIMITS
from evaluation.formats.plain import read_lines, strip_trailing_blanks

type ParallelText = tuple[list[str], list[str]]  # source lines and target lines


def read_parallel_text(files: Sequence[File]) -> ParallelText:
    if len(files) != 2:
        names = ", ".join(file.name for file in files) or "none"
        raise InputError(f"A corpus is two files, the source and then the target. Given: {names}.")
    sources, targets = (read_lines(file, limits=TRAINING_LIMITS) for file in files)
    line_count = max(len(strip_trailing_blanks(lines)) for lines in (sources, targets))
    if line_count > min(len(sources), len(targets)):
        raise InputError(
            f"{files[0].name} has {len(sources):,} lines and {files[1].name} has "
            f"{len(targets):,}. They must match line by line."
        )
    if not any(map(str.strip, sources)) or not any(map(str.strip, targets)):
        raise InputError(f"{files[0].name} and {files[1].name} hold no parallel text.")
    return sources[:line_count], targets[:line_count]
