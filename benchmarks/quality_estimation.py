"""The quality-estimation baselines on MLQE-PE, through the command line, and HTER's agreement.

python benchmarks/quality_estimation.py DATA
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scoring_common import measure_process_cpu_seconds, read_file_lines
from tabulate import tabulate

from evaluation.kinds.quality_estimation.labels import compute_hter

PODIUM_COMMAND = [sys.executable, "-m", "podium"]
KIND_OPTIONS = ["--kind", "quality-estimation"]
OPENKIWI_PEARSON = {"en-de": 0.1455, "ro-en": 0.6845}
METRICS = ("pearson", "spearman", "mae", "rmse")


def evaluate_baseline(system: str, directory: Path) -> list[object]:
    train, dev, test = (directory / f"{part}.da.tsv.gz" for part in ("train", "dev", "test"))
    data_options: list[str | Path] = ["--direction", directory.name, "--train", train, "--dev", dev]
    with TemporaryDirectory() as model:
        seconds = measure_process_cpu_seconds(
            [
                *PODIUM_COMMAND,
                "baseline",
                "train",
                system,
                *KIND_OPTIONS,
                *data_options,
                "--model",
                model,
            ]
        )
        run_command = [*PODIUM_COMMAND, "baseline", "run", "--model", model]
        output = subprocess.check_output(run_command, input=test.read_bytes())
    score_command = [*PODIUM_COMMAND, "score", "-", *KIND_OPTIONS, "--ref", str(test), "--json"]
    scores = json.loads(subprocess.check_output(score_command, input=output))[0]["scores"]
    return [
        directory.name,
        system,
        *map(scores.get, METRICS),
        OPENKIWI_PEARSON[directory.name],
        f"{seconds:.1f}",
    ]


def measure_hter_agreement(directory: Path) -> list[object]:
    segments = [f"\t{line}" for line in read_file_lines(directory / "test.mt.gz")]
    actual = np.array(
        compute_hter(
            segments, read_file_lines(directory / "test.pe.gz"), "test.pe", directory.name
        ),
        float,
    )
    published = np.array(read_file_lines(directory / "test.hter.gz"), float)
    return [
        directory.name,
        len(actual),
        np.sum(np.abs(actual - published) < 1e-4),
        np.corrcoef(actual, published)[0, 1],
    ]


def main(data_directory: Path) -> None:
    directories = [data_directory / "mlqe-pe" / direction for direction in OPENKIWI_PEARSON]
    rows = [
        evaluate_baseline(system, directory)
        for directory in directories
        for system in ("mean", "svr-black-box", "svr")
    ]
    headings = ["direction", "baseline", *METRICS, "OpenKiwi's Pearson", "CPU s to train"]
    print(tabulate(rows, headings, tablefmt="github", floatfmt=[".3f"] * 7 + [".1f"]), end="\n\n")
    headings = ["direction", "segments", "equal to the published HTER", "Pearson"]
    print(
        tabulate(
            map(measure_hter_agreement, directories), headings, tablefmt="github", floatfmt=".4f"
        )
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
