"""Measure the CPU time to read, check and clean an upload, in Python and on the command line.

python benchmarks/intake_speed.py DATA
"""

import argparse
import gzip
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from detokenize import tokenize_lines
from real_outputs import load_file

from evaluation.corpus import File, Source
from evaluation.formats.documents import build_plain_source
from evaluation.formats.plain import read_lines, write_lines
from evaluation.kinds.translation.kind import KIND

# The replacements that convert a source download to a submission in the same format.
OUTPUT_REPLACEMENTS = {
    "text": [],
    "xml": [(b'<src lang="en"', b'<hyp lang="de"'), (b"</src>", b"</hyp>")],
    "sgml": [(b"srcset", b"tstset")],
    "jsonl": [(b'"src_text"', b'"hypothesis"')],
}
SEGMENTS_PER_DOCUMENT = 20
type Steps = Iterator[tuple[str, Callable[[], object]]]


def get_cpu_seconds() -> float:
    child_usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + child_usage.ru_utime + child_usage.ru_stime


def measure_min_milliseconds(step: Callable[[], object], run_count: int) -> float:
    durations = []
    for _ in range(run_count):
        start = get_cpu_seconds()
        step()
        durations.append(get_cpu_seconds() - start)
    return 1000 * min(durations)


def iterate_library_steps(source: Source, lines: list[str], tokens: list[str]) -> Steps:
    for name, replacements in OUTPUT_REPLACEMENTS.items():
        data = KIND.write_source(replace(source, segments=lines), name).data
        for old, new in replacements:
            data = data.replace(old, new)
        yield f"read {name}", partial(KIND.read_outputs, File(name, data), [source])
    gzip_file = File("gzip", gzip.compress(write_lines(lines)))
    yield "read gzipped text", partial(KIND.read_outputs, gzip_file, [source])
    yield "check", partial(KIND.check, lines, source)
    yield "clean plain text", partial(KIND.clean, lines, "de")
    yield "clean tokenized text", partial(KIND.clean, tokens, "de")


def iterate_command_steps(
    source: Source, lines: list[str], tokens: list[str], directory: Path
) -> Steps:
    (directory / "source").write_bytes(write_lines(source.segments))
    (directory / "output").write_bytes(write_lines(lines))
    run_command = partial(
        subprocess.run, input=write_lines(tokens), cwd=directory, capture_output=True
    )
    for command in (
        "podium score output --source source --lang de",
        "podium detokenize --lang de",
        "sacremoses -q -j 1 -l de detokenize",
    ):
        program, *arguments = command.split()
        path = Path(sys.executable).with_name(program)
        yield f"`{command}`", partial(run_command, [path, *arguments], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data_directory = parser.parse_args().data / "wmt22/en-de"
    english, german = (
        read_lines(load_file(data_directory / name))[:2000] for name in ("source.txt", "ref.A.txt")
    )
    tokenized = tokenize_lines(german, "de")
    rows: dict[str, list[str]] = {}
    for copy_count, run_count in ((1, 9), (50, 2)):
        source = build_plain_source("en-de", english * copy_count)
        documents = [f"d{index // SEGMENTS_PER_DOCUMENT}" for index in range(len(source.ids))]
        inputs = (replace(source, documents=documents), german * copy_count, tokenized * copy_count)
        with tempfile.TemporaryDirectory() as directory:
            for name, step in (
                *iterate_library_steps(*inputs),
                *iterate_command_steps(*inputs, Path(directory)),
            ):
                rows.setdefault(name, []).append(
                    f"{measure_min_milliseconds(step, run_count):,.1f}"
                )
    print("| step | 2,000 lines, ms | 100,000 lines, ms |\n|---|---|---|")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
