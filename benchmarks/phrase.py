"""BLEU, time and memory of `podium baseline train phrase` and `run`, beside Moses' figures.

Usage: python benchmarks/phrase.py DATA [--split dev] [--only es-ca ...]
"""

import os
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sacrebleu import BLEU, TER
from scoring_common import measure_cpu_seconds, read_file_lines
from tabulate import tabulate


class BenchmarkCorpus(NamedTuple):
    directory: str
    test_name: str
    moses_bleu: float
    moses_seconds: float  # training without tuning


CORPORA = {
    "de-en": BenchmarkCorpus("multi30k", "test2016", 39.93, 107),
    "es-ca": BenchmarkCorpus("libreoffice/es-ca", "test", 56.39, 187),
    "es-pt": BenchmarkCorpus("libreoffice/es-pt", "test", 54.43, 170),
    "es-eu": BenchmarkCorpus("libreoffice/es-eu", "test", 24.51, 182),
}
# Longer inputs, from another domain.
NEWS_PATHS = {"de": "wmt22/de-en/source.txt", "es": "ntrex/es.txt"}
MOSES_CALIBRATION_SECONDS = 4.4  # `time_calibration` on the machine where Moses was timed
SINGLE_THREAD_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class ResourceUsage(NamedTuple):
    seconds: float
    peak_megabytes: int


def run_baseline_command(
    *arguments: str | Path, source: Path = Path(os.devnull), output: Path
) -> ResourceUsage:
    """Run `podium baseline`, and return its CPU time and peak memory."""
    command = [sys.executable, "-m", "podium", "baseline", *arguments]
    with source.open("rb") as input_file, output.open("wb") as output_file:
        process = subprocess.Popen(
            command,
            stdin=input_file,
            stdout=output_file,
            env=os.environ | SINGLE_THREAD_ENVIRONMENT,
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"podium baseline {arguments[0]} failed.")
    return ResourceUsage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10)


def measure_training(
    direction: str, corpus: list[Path], dev: list[Path], work_directory: Path
) -> ResourceUsage:
    files: list[str | Path] = [
        "--train",
        *corpus,
        "--dev",
        *dev,
        "--model",
        work_directory / "model",
    ]
    return run_baseline_command(
        "train", "phrase", "--direction", direction, *files, output=work_directory / "log"
    )


def measure_translation(source: Path, work_directory: Path) -> ResourceUsage:
    """Return the resource usage of the fastest of three runs."""
    model, output = work_directory / "model", work_directory / "output"
    return min(
        run_baseline_command("run", "--model", model, source=source, output=output)
        for _ in range(3)
    )


def compute_words_per_second(source: Path, resource_usage: ResourceUsage) -> int:
    return round(len(source.read_bytes().split()) / resource_usage.seconds)


def get_parallel_paths(data_directory: Path, direction: str, name_template: str) -> list[Path]:
    return [
        data_directory / CORPORA[direction].directory / name_template.format(tag)
        for tag in direction.split("-")
    ]


def measure_direction(
    data_directory: Path, direction: str, split: str, work_directory: Path
) -> dict[str, object]:
    corpus = CORPORA[direction]
    training_usage = measure_training(
        direction,
        get_parallel_paths(data_directory, direction, "train.{}.gz"),
        get_parallel_paths(data_directory, direction, "dev.{}"),
        work_directory,
    )
    source, reference = get_parallel_paths(
        data_directory, direction, f"{corpus.test_name if split == 'test' else split}.{{}}"
    )
    test_usage = measure_translation(source, work_directory)
    score = BLEU(lowercase=True).corpus_score(
        read_file_lines(work_directory / "output"), [read_file_lines(reference)]
    )
    news = data_directory / NEWS_PATHS[direction.split("-")[0]]
    news_usage = measure_translation(news, work_directory)
    return {
        "direction": direction,
        f"{split} BLEU": round(score.score, 2),
        "Moses test BLEU": corpus.moses_bleu,
        "train and tune, s": round(training_usage.seconds, 1),
        "Moses train, s": corpus.moses_seconds,
        "train, MB": training_usage.peak_megabytes,
        f"{split}, words/s": compute_words_per_second(source, test_usage),
        "news, words/s": compute_words_per_second(news, news_usage),
        "run, MB": news_usage.peak_megabytes,
    }


def measure_startup(data_directory: Path, work_directory: Path) -> list[dict[str, object]]:
    """Train on 60 pairs twice. The first run also compiles the kernels and fills their cache."""
    tiny_paths = [work_directory / "tiny.de", work_directory / "tiny.en"]
    for tiny_path, dev_path in zip(
        tiny_paths, get_parallel_paths(data_directory, "de-en", "dev.{}"), strict=True
    ):
        tiny_path.write_text("\n".join(read_file_lines(dev_path)[:60]), encoding="utf-8")
    return [
        {
            "60 pairs": name,
            "train and tune, s": round(
                measure_training("de-en", tiny_paths, tiny_paths, work_directory).seconds, 1
            ),
            "run, s": round(measure_translation(tiny_paths[0], work_directory).seconds, 1),
        }
        for name in ("compiling", "compiled")
    ]


def time_calibration(data_directory: Path) -> float:
    directory = data_directory / "wmt22/de-en"
    output, reference = (
        read_file_lines(directory / name) for name in ("systems/Online-A.txt", "ref.A.txt")
    )
    return measure_cpu_seconds(TER().corpus_score, output, [reference])


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("test", "dev"), default="test")
    parser.add_argument("--only", nargs="*", choices=CORPORA, default=list(CORPORA))
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary_directory:
        work_directory = Path(temporary_directory)
        os.environ["NUMBA_CACHE_DIR"] = str(work_directory / "kernels")
        startup_rows = measure_startup(arguments.data, work_directory)
        corpus_rows = [
            measure_direction(arguments.data, direction, arguments.split, work_directory)
            for direction in arguments.only
        ]
    for rows in (corpus_rows, startup_rows):
        print(tabulate(rows, headers="keys", tablefmt="github"), end="\n\n")
    calibration_seconds = time_calibration(arguments.data)
    print(
        f"sacreBLEU's TER takes {calibration_seconds:.1f} s here, "
        f"and took {MOSES_CALIBRATION_SECONDS} s for Moses."
    )


if __name__ == "__main__":
    main()
