"""BLEU and CPU time of `podium combine` on WMT22, tuned on one part and tested on the rest.

python benchmarks/combination.py DATA [DIRECTION...]
"""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from scoring_common import measure_process_cpu_seconds, read_file_lines
from tabulate import tabulate

from evaluation import Scorer
from evaluation.combination.combiner import Combiner
from evaluation.formats.plain import write_lines

type SystemOutputs = dict[str, list[str]]
# The odd/even split shares documents between dev and test; the contiguous split does not.
SPLITS = {
    "odd, even": (slice(0, None, 2), slice(1, None, 2)),
    "first 1,000, rest": (slice(1000), slice(1000, None)),
}
HEADINGS = [
    "dev, test",
    "direction",
    "systems",
    "best single",
    "selection",
    "network",
    "untuned",
    "default",
]


def slice_outputs(outputs: SystemOutputs, rows: slice) -> SystemOutputs:
    return {name: segments[rows] for name, segments in outputs.items()}


def time_command(outputs: SystemOutputs, reference: list[str], lang: str, split: str) -> float:
    dev_rows, test_rows = SPLITS[split]
    with TemporaryDirectory() as work_directory:
        command = [sys.executable, "-m", "podium", "combine", "--lang", lang]
        for option, rows in (("dev", dev_rows), ("test", test_rows)):
            Path(work_directory, option).mkdir()
            command += [f"--{option}", f"{work_directory}/{option}"]
            for name, segments in slice_outputs(outputs, rows).items():
                Path(work_directory, option, name).write_bytes(write_lines(segments))
        Path(work_directory, "ref").write_bytes(write_lines(reference[dev_rows]))
        return measure_process_cpu_seconds([*command, "--dev-ref", f"{work_directory}/ref"])


def measure_direction(directory: Path, split: str) -> list[object]:
    dev_rows, test_rows = SPLITS[split]
    lang = directory.name.partition("-")[2]
    outputs = {path.name: read_file_lines(path) for path in directory.glob("systems/*")}
    reference, test = read_file_lines(directory / "ref.A.txt"), slice_outputs(outputs, test_rows)
    start = process_time()
    combiner = Combiner.tuned(slice_outputs(outputs, dev_rows), [reference[dev_rows]], lang)
    default_output = combiner.combine(test)
    seconds = process_time() - start
    variants = [replace(combiner, method=method) for method in ("mbr", "network")]
    combined = [variant.combine(test) for variant in (*variants, Combiner.untuned(lang))]
    combined.append(default_output)
    row: list[object] = [split, directory.name, len(outputs)]
    gains = []
    for is_cased in (False, True):
        scorer = Scorer([reference[test_rows]], lang, ("bleu",), cased=is_cased)
        best_score = max(scorer.score(segments)["bleu"].score for segments in test.values())
        scores = [scorer.score(segments)["bleu"].score for segments in combined]
        row += [] if is_cased else [best_score, *scores]
        gains.append(scores[-1] - best_score)
    return [*row, *gains, seconds, time_command(outputs, reference, lang, split)]


def main(data_directory: Path, directions: list[str]) -> None:
    rows = [
        measure_direction(data_directory / "wmt22" / name, split)
        for split in SPLITS
        for name in directions
    ]
    headings = [*HEADINGS, "gain", "cased gain", "CPU s, Python", "CPU s, command"]
    print(tabulate(rows, headings, tablefmt="github", floatfmt=".2f"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["de-en", "zh-en", "en-de", "en-zh"])
