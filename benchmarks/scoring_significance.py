"""CPU time of the significance tests, and their false-positive rates on real outputs.

python benchmarks/scoring_significance.py DATA
"""

import sys
from pathlib import Path

import numpy as np
from sacrebleu.significance import PairedTest
from scoring_common import (
    build_sacrebleu_metric,
    measure_cpu_seconds,
    print_timing_row,
    read_file_lines,
)

from evaluation import significance
from evaluation.metrics.base import Score
from evaluation.metrics.translation import DEFAULT_METRICS, METRICS
from evaluation.scorer import Scorer, warm_up

PAIR_COUNT = 1000


def rank_systems(systems: list[dict[str, Score]]) -> None:
    for name in systems[0]:
        scores = [system[name].score for system in systems]
        samples = [
            significance.resample(METRICS[name], system[name].statistics) for system in systems
        ]
        p_values = significance.pairwise_p(scores, samples)
        significance.places(scores, p_values, higher_is_better=METRICS[name].higher_is_better)


def time_significance(outputs: list[list[str]], reference: list[str]) -> None:
    systems = list(map(Scorer([reference], "es", DEFAULT_METRICS).score, outputs))
    print_timing_row(
        f"bootstrap of all pairs of {len(systems)}, three metrics",
        measure_cpu_seconds(rank_systems, systems),
    )
    samples = np.random.default_rng(0).normal(size=(500, significance.DEFAULT_RESAMPLE_COUNT))
    p_values = significance.pairwise_p(samples[:, 0], samples)
    print_timing_row(
        "p-values of 500 systems",
        measure_cpu_seconds(significance.pairwise_p, samples[:, 0], samples),
    )
    seconds = measure_cpu_seconds(
        lambda: significance.places(samples[:, 0], p_values, higher_is_better=True)
    )
    print_timing_row("rank ranges and clusters of 500", seconds)

    def run_podium(test_type: str) -> None:
        scores = list(map(Scorer([reference], "es", ["bleu"]).score, outputs[:2]))
        if test_type == "bs":
            rank_systems(scores)
        else:
            significance.randomization_p(
                METRICS["bleu"], *(score["bleu"].statistics for score in scores)
            )

    def run_sacrebleu(test_type: str) -> None:
        metrics = {"bleu": build_sacrebleu_metric("bleu", "es", [reference])}
        PairedTest([("a", outputs[0]), ("b", outputs[1])], metrics, None, test_type)()

    for test_type, label in (("bs", "bootstrap"), ("ar", "randomization")):
        note = f"sacreBLEU: {measure_cpu_seconds(run_sacrebleu, test_type):.2f} s"
        print_timing_row(
            f"BLEU {label} of one pair, from text", measure_cpu_seconds(run_podium, test_type), note
        )


def print_false_positive_rates(outputs: list[list[str]], reference: list[str]) -> None:
    """Swapping two systems' segments at random yields a pair with no true difference."""
    systems = list(map(Scorer([reference], "es").score, outputs))
    rng = np.random.default_rng(0)
    print("\n| metric | bootstrap | randomization |")
    for name in DEFAULT_METRICS:
        metric, p_values = METRICS[name], []
        for _ in range(PAIR_COUNT):
            first, second = (
                systems[index][name].statistics for index in rng.permutation(len(systems))[:2]
            )
            is_swapped = rng.random((len(first), 1)) < 0.5
            permuted_pair = np.where(is_swapped, first, second), np.where(is_swapped, second, first)
            samples = [significance.resample(metric, system) for system in permuted_pair]
            scores = list(map(metric.score, permuted_pair))
            bootstrap_p = significance.pairwise_p(scores, samples)[0, 1]
            p_values.append(
                (bootstrap_p, significance.randomization_p(metric, *permuted_pair, trials=500))
            )
        rates = (np.array(p_values) < significance.ALPHA).mean(axis=0)
        print(f"| {metric.label} | {rates[0]:.1%} | {rates[1]:.1%} |")


if __name__ == "__main__":
    data_directory = Path(sys.argv[1]) / "wmt24/en-es"
    texts = (
        list(map(read_file_lines, sorted(data_directory.glob("systems/*")))),
        read_file_lines(data_directory / "ref.A.txt"),
    )
    warm_up()
    print("| job | CPU time | |")
    time_significance(*texts)
    print_false_positive_rates(*texts)
