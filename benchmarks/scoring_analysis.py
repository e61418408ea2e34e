"""CPU time of the two-system comparison, and the similarity of real outputs.

python benchmarks/scoring_analysis.py DATA
"""

import sys
from itertools import cycle, islice
from pathlib import Path

from scoring_common import measure_cpu_seconds, print_timing_row, read_file_lines

from evaluation.corpus import Source
from evaluation.diagnostics import report, similarity
from evaluation.diagnostics.pair import SystemPair
from evaluation.metrics.translation import METRICS
from evaluation.scorer import Scorer, warm_up


def time_report(directory: Path) -> None:
    segments = read_file_lines(directory / "source.txt")
    references = list(map(read_file_lines, directory.glob("ref.*")))
    first, second = map(read_file_lines, sorted(directory.glob("systems/*"))[:2])
    lang, ids = directory.name[-2:], list(map(str, range(len(segments))))
    documents = [segment_id[:-1] for segment_id in ids]
    domains = [segment_id[-1] for segment_id in ids]
    source = Source(directory.name, segments, documents, ids, domains, [True] * len(ids))
    scorer = Scorer(references, lang, ["bleu"])
    statistics = (scorer.score(first)["bleu"].statistics, scorer.score(second)["bleu"].statistics)

    def render_page() -> None:
        pair = SystemPair(
            source,
            references,
            lang,
            False,
            ("a", "b"),
            (first, second),
            METRICS["bleu"],
            statistics,
        )
        report.render_summary(pair)
        report.render_segments(pair, report.select_segments(pair)[:25])

    print_timing_row(
        f"comparison page, {directory.name}, {len(ids):,} segments",
        measure_cpu_seconds(render_page),
    )


def print_similar_outputs(directory: Path) -> None:
    outputs = {path.stem: read_file_lines(path) for path in sorted(directory.glob("systems/*"))}
    references = list(map(read_file_lines, directory.glob("ref.*")))
    flagged_count = len(similarity.find_near_duplicates(outputs))
    flagged_count += len(similarity.find_reference_copies(outputs, references))
    first, second, pair_similarity = similarity.find_near_duplicates(outputs, 0)[0]
    nearest_system, reference_similarity = similarity.find_reference_copies(outputs, references, 0)[
        0
    ]
    print(
        f"| {directory.parent.name} {directory.name} | {first}, {second}: {pair_similarity:.2f} "
        f"| {nearest_system}: {reference_similarity:.2f} | {flagged_count} |"
    )


if __name__ == "__main__":
    directories = sorted(Path(sys.argv[1]).glob("wmt2[24]/*-*/"))
    warm_up()
    print("| job | CPU time | |")
    for test_set_directory in directories:
        time_report(test_set_directory)
    repeated_outputs = dict(
        enumerate(islice(cycle(map(read_file_lines, directories[-1].glob("systems/*"))), 500))
    )
    print_timing_row(
        "near-duplicates among 500 outputs",
        measure_cpu_seconds(similarity.find_near_duplicates, repeated_outputs),
    )
    print("\n| test set | closest pair | closest to a reference | flagged |")
    for test_set_directory in directories:
        print_similar_outputs(test_set_directory)
