"""CPU time to score new outputs, compared with the fastest other library for each metric.

python benchmarks/scoring_speed.py DATA [--quick]

--quick skips the run over all WMT24 systems, which takes sacreBLEU several minutes.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import bleuscore
import fastchrf
from scoring_common import (
    BIN_DIRECTORY,
    build_sacrebleu_metric,
    build_score_command,
    measure_cpu_seconds,
    measure_process_cpu_seconds,
    read_file_lines,
)

from evaluation.scorer import Scorer, warm_up

type PeerScorer = Callable[[list[str]], object]
TEST_SETS = ("wmt22/de-en", "wmt22/en-de", "wmt24/en-es", "wmt22/en-zh")


def build_peer_scorer(name: str, lang: str, reference: list[str]) -> tuple[str, PeerScorer]:
    nested_references = [[segment] for segment in reference]
    if name == "bleu-cased" and lang != "zh":  # bleuscore has no tokenizer for Chinese
        return "bleuscore", lambda output: bleuscore.compute(nested_references, output)
    if name == "chrf-cased":
        return "fastchrf", lambda output: fastchrf.pairwise_chrf(
            [[segment] for segment in output], nested_references
        )
    metric = build_sacrebleu_metric(name, lang, [reference])
    return "sacreBLEU", lambda output: metric.corpus_score(output, None)


def time_metric(name: str, directory: Path) -> None:
    lang, reference = directory.name[-2:], read_file_lines(directory / "ref.A.txt")
    outputs = [read_file_lines(path) for path in sorted(directory.glob("systems/*"))]
    outputs = outputs[1:3] if name == "ter" else outputs
    peer_name, peer = build_peer_scorer(name, lang, reference)
    scorer = Scorer([reference], lang, [name])
    times = [
        (
            measure_cpu_seconds(peer, output),
            measure_cpu_seconds(scorer.score, output),
            measure_cpu_seconds(
                lambda segments: Scorer([reference], lang, [name]).score(segments), output
            ),
        )
        for output in outputs
    ]
    peer_ms, prepared_ms, unprepared_ms = (
        1000 * fmean(column) for column in zip(*times, strict=True)
    )
    print(
        f"| {name} | {directory.parent.name} {directory.name} | {peer_name} | {peer_ms:,.0f} ms "
        f"| {prepared_ms:.1f} ms | {peer_ms / prepared_ms:.1f}x "
        f"| {unprepared_ms:.1f} ms | {peer_ms / unprepared_ms:.1f}x |"
    )


def time_process(label: str, directory: Path, outputs: list[Path]) -> None:
    reference = directory / "ref.A.txt"
    command = build_score_command(outputs, [reference], directory.name[-2:])
    podium_seconds = median(measure_process_cpu_seconds(command) for _ in range(3))
    peer_seconds = measure_process_cpu_seconds(
        [BIN_DIRECTORY / "sacrebleu", reference, "-i", *outputs, "-m", "bleu", "chrf", "ter"]
    )
    print(
        f"| {label} | {peer_seconds:.1f} s | {podium_seconds:.2f} s "
        f"| {peer_seconds / podium_seconds:.1f}x |"
    )


def time_first_run(directory: Path) -> None:
    command = build_score_command(
        [directory / "systems/Online-A.txt"], [directory / "ref.A.txt"], "en"
    )
    with TemporaryDirectory() as cache_directory:
        seconds = measure_process_cpu_seconds(
            ["env", f"NUMBA_CACHE_DIR={cache_directory}", *command]
        )
    print(f"| the first run after installing, which compiles | | {seconds:.2f} s | |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    warm_up()
    print("| metric | test set | peer | peer's time | Podium | gain | with references | gain |")
    for metric_name in ("bleu-cased", "chrf-cased", "ter"):
        for test_set in TEST_SETS:
            time_metric(metric_name, arguments.data / test_set)
    print("\n| whole process | sacrebleu | podium score | gain |")
    wmt22, wmt24 = arguments.data / "wmt22", arguments.data / "wmt24/en-es"
    time_first_run(wmt22 / "de-en")
    for direction in ("de-en", "en-de"):
        time_process(
            f"one WMT22 {direction} system",
            wmt22 / direction,
            [wmt22 / direction / "systems/Online-A.txt"],
        )
    if not arguments.quick:
        time_process("all WMT24 systems", wmt24, sorted(wmt24.glob("systems/*")))
