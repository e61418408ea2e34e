"""The apertium baseline on NTREX, beside the plain `apertium` command.

python benchmarks/apertium_scores.py DATA
"""

import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from scoring_common import measure_process_cpu_seconds, read_file_lines
from tabulate import tabulate

from evaluation import Scorer
from evaluation.direction import Direction
from evaluation.kinds.translation.baselines.apertium_modes import find_mode

PODIUM = [sys.executable, "-m", "podium", "baseline"]


def measure_direction(name: str, corpus_directory: Path, temporary_directory: Path) -> list[object]:
    direction = Direction.from_string(name)
    mode = find_mode(direction)
    model, output = str(temporary_directory / name), temporary_directory / "output.txt"
    measure_process_cpu_seconds(
        [*PODIUM, "train", "apertium", "--direction", name, "--model", model]
    )
    assert mode is not None
    scorer = Scorer(
        [read_file_lines(corpus_directory / f"{direction.target}.txt")], direction.target, ["bleu"]
    )
    source = corpus_directory / f"{direction.source}.txt"
    row: list[object] = [name]
    for command in ([*PODIUM, "run", "--model", model], ["apertium", "-u", mode.stem]):
        script = f"{shlex.join(command)} < {shlex.quote(str(source))} > {shlex.quote(str(output))}"
        seconds = measure_process_cpu_seconds(["sh", "-c", script])
        row += [scorer.score(read_file_lines(output))["bleu"].score, seconds]
    return row


def main(data_directory: Path) -> None:
    with TemporaryDirectory() as temporary_directory:
        names = ("es-ca", "ca-es", "es-pt", "pt-es", "eu-es")
        rows = [
            measure_direction(name, data_directory / "ntrex", Path(temporary_directory))
            for name in names
        ]
    headers = ("direction", "Podium BLEU", "CPU s", "`apertium -u` BLEU", "CPU s")
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".2f"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
