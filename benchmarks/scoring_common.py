"""Helpers that the benchmarks share."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sacrebleu import BLEU, CHRF, TER

from evaluation.corpus import File
from evaluation.formats.plain import read_lines
from evaluation.metrics.translation import METRICS

BIN_DIRECTORY = Path(sys.executable).parent


def read_file_lines(path: Path) -> list[str]:
    return read_lines(File(path.name, path.read_bytes()))


def build_sacrebleu_metric(name: str, lang: str, references: list[list[str]] | None = None) -> Any:
    """Return sacreBLEU's metric with the settings that Podium uses for `name` and `lang`."""
    is_cased, is_asian = METRICS[name].is_always_cased, lang in ("zh", "ja")
    constructors: dict[str, Callable[..., Any]] = {
        "bleu": partial(BLEU, lowercase=not is_cased, trg_lang=lang, force=True),
        "ter": partial(TER, is_asian, asian_support=is_asian, case_sensitive=is_cased),
        "chrf": partial(CHRF, lowercase=not is_cased),
        "chrf++": partial(CHRF, lowercase=not is_cased, word_order=2),
    }
    return constructors[name.removesuffix("-cased")](references=references)


def build_score_command(
    outputs: Iterable[Path], references: Iterable[Path], lang: str
) -> list[str]:
    options = [f"--ref={path}" for path in references]
    return [str(BIN_DIRECTORY / "podium"), "score", *map(str, outputs), *options, "--lang", lang]


def measure_cpu_seconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def measure_process_cpu_seconds(command: Sequence[str | Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def print_timing_row(job: str, seconds: float, note: str = "") -> None:
    print(f"| {job} | {seconds:.3f} s | {note} |")
