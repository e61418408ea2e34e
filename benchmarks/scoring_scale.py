"""CPU time and memory of scoring on large and worst-case inputs.

python benchmarks/scoring_scale.py DATA
"""

import random
import resource
import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from scoring_common import (
    build_score_command,
    measure_cpu_seconds,
    measure_process_cpu_seconds,
    print_timing_row,
    read_file_lines,
)

from evaluation.limits import MAX_SEGMENT_CHARACTERS
from evaluation.scorer import Scorer, warm_up


def time_large_files(output: list[str], reference: list[str], directory: Path) -> None:
    for segment_count in (10_000, 100_000):
        for name, stream in (("output", output), ("reference", reference)):
            with (directory / name).open("w", encoding="utf-8") as file:
                texts = enumerate(islice(cycle(stream), segment_count))
                file.writelines(f"{number} {text}\n" for number, text in texts)
        command = build_score_command([directory / "output"], [directory / "reference"], "es")
        seconds = measure_process_cpu_seconds(command)
        peak_megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        print_timing_row(
            f"`podium score`, {segment_count:,} paragraphs",
            seconds,
            f"{peak_megabytes:.0f} MB at most",
        )


def time_long_segments(output: list[str], reference: list[str]) -> None:
    rng, letter_count = random.Random(0), MAX_SEGMENT_CHARACTERS // 2
    paragraph = max(reference, key=len)
    cases = {
        "2,000 words": [" ".join(" ".join(text).split()[:2000]) for text in (output, reference)],
        f"{letter_count:,} random letters": [
            " ".join(rng.choices("abcdefgh", k=letter_count)) for _ in range(2)
        ],
        "a paragraph padded to the limit": [
            (paragraph + " x" * letter_count)[:MAX_SEGMENT_CHARACTERS],
            paragraph,
        ],
    }
    for label, (output_text, reference_text) in cases.items():
        print_timing_row(
            f"one segment: {label}",
            measure_cpu_seconds(Scorer([[reference_text]], "es").score, [output_text]),
        )


if __name__ == "__main__":
    data_directory = Path(sys.argv[1]) / "wmt24/en-es"
    streams = (
        read_file_lines(data_directory / "systems/GPT-4.txt"),
        read_file_lines(data_directory / "ref.A.txt"),
    )
    warm_up()
    print("| job | CPU time | |")
    with TemporaryDirectory() as temporary_directory:
        time_large_files(*streams, Path(temporary_directory))
    time_long_segments(*streams)
