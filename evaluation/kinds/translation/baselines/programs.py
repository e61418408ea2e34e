"""Filter lines through an external program, and terminate all of its processes afterwards."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.limits import MAX_FILE_BYTES, format_megabytes
from evaluation.formats.plain import read_lines, write_lines
from evaluation.processes import run_process

_POLL_SECONDS = 0.1


def filter_lines(command: Sequence[str], lines: Sequence[str], *, timeout: float) -> list[str]:
    """Return one output line per input line. `command` inherits standard error."""
    name = Path(command[0]).name
    # Unlike pipes, files cannot deadlock.
    with TemporaryFile() as source, TemporaryFile() as output:
        source.write(write_lines(lines))
        source.seek(0)

        def check_output_size() -> None:
            if os.fstat(output.fileno()).st_size > MAX_FILE_BYTES:
                raise InputError(
                    f"{name} wrote more than the limit of {format_megabytes(MAX_FILE_BYTES)}."
                )

        run_process(
            command,
            name=name,
            timeout=timeout,
            poll=check_output_size,
            poll_interval=_POLL_SECONDS,
            stdin=source,
            stdout=output,
        )
        output.seek(0)
        output_lines = read_lines(File(f"The output of {name}", output.read()))
    if len(output_lines) != len(lines):
        raise InputError(
            f"{name} wrote {len(output_lines):,} lines for {len(lines):,} lines of input."
        )
    return output_lines
