"""Compare per-segment statistics with sacreBLEU's, and scores with published ones and NLTK's.

python benchmarks/scoring_exactness.py DATA [--cache DIR]

sacreBLEU's TER makes the first run take many minutes; --cache stores its results.
"""

import argparse
import csv
import hashlib
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from nltk.translate.nist_score import corpus_nist
from scoring_common import build_sacrebleu_metric, build_score_command, read_file_lines

from evaluation import Scorer
from evaluation.corpus import File
from evaluation.kinds import get_kind

# Test set, language, output, references.
type ScoringCase = tuple[str, str, list[str], list[list[str]]]
TEST_SET_COUNT = 7  # fewer means that part of the data was not read


def iterate_cases(data_directory: Path) -> Iterator[ScoringCase]:
    for directory in sorted(data_directory.glob("wmt2[24]/*-*/")):
        references = [read_file_lines(path) for path in sorted(directory.glob("ref.*"))]
        for path in sorted(directory.glob("systems/*")):
            yield (
                f"{directory.parent.name} {directory.name}",
                directory.name[-2:],
                read_file_lines(path),
                references,
            )
    for part in ("dev", "devtest", "test"):
        streams = [
            read_file_lines(path)
            for path in sorted(data_directory.glob(f"four-refs-ur-en/{part}.en.*"))
        ]
        for index, output in enumerate(streams):
            yield "four-refs-ur-en", "en", output, streams[:index] + streams[index + 1 :]
    xml = File("de-fr.xml", (data_directory / "wmt22/wmttest2022.de-fr.all.xml").read_bytes())
    corpus = get_kind("translation").read_corpus("de-fr", xml, [])
    for output in corpus.outputs.values():
        yield "wmt22 de-fr", "fr", output, list(corpus.references.values())


def compute_expected_statistics(
    name: str, case: ScoringCase, cache_directory: Path | None
) -> list[list[float]]:
    _, lang, output, references = case
    key = hashlib.sha256(json.dumps([name, lang, output, references]).encode()).hexdigest()
    if cache_directory and (cache_directory / key).exists():
        return json.loads((cache_directory / key).read_text())
    # A blank reference is absent where another has text, which sacreBLEU represents as None.
    rows = [
        [text if text.strip() or not "".join(row).strip() else None for text in row]
        for row in zip(*references, strict=True)
    ]
    streams = list(zip(*rows, strict=True))
    statistics = build_sacrebleu_metric(name, lang)._extract_corpus_statistics(output, streams)
    if cache_directory:
        cache_directory.mkdir(parents=True, exist_ok=True)
        (cache_directory / key).write_text(json.dumps(statistics))
    return statistics


def check_statistics(data_directory: Path, cache_directory: Path | None) -> int:
    names = ["bleu", "bleu-cased", "chrf", "chrf++-cased", "ter", "ter-cased"]
    segment_counts: Counter[str] = Counter()
    mismatch_counts: Counter[str] = Counter()
    for case in iterate_cases(data_directory):
        test_set, lang, output, references = case
        for name, score in Scorer(references, lang, names).score(output).items():
            expected_rows = compute_expected_statistics(name, case, cache_directory)
            pairs = zip(score.statistics.tolist(), expected_rows, strict=True)
            mismatch_counts[test_set] += sum(actual != expected for actual, expected in pairs)
        segment_counts[test_set] += len(output)
    for test_set, count in segment_counts.items():
        print(
            f"{test_set}: {count} segments by {len(names)} metrics, "
            f"{mismatch_counts[test_set]} differ"
        )
    return mismatch_counts.total() + (len(segment_counts) != TEST_SET_COUNT)


def check_published_scores(directory: Path) -> int:
    """Check every published BLEU and chrF score of the plain-text directions through the CLI."""
    published = {
        (row["pair"], row["system"], row["metric"]): float(row["score"])
        for row in csv.DictReader(
            read_file_lines(directory / "published-scores.tsv"), delimiter="\t"
        )
    }
    score_count = mismatch_count = 0
    for test_set_directory, reference_name in product(
        sorted(directory.glob("*-*/")), ("A", "B", "all")
    ):
        references = sorted(
            test_set_directory.glob(f"ref.{reference_name.replace('all', '*')}.txt")
        )
        command = build_score_command(
            test_set_directory.glob("systems/*"), references, test_set_directory.name[-2:]
        )
        options = ["--metrics", "bleu,chrf", "--cased", "--as-is", "--json"]
        for row in json.loads(subprocess.check_output([*command, *options])):
            for name, score in row["scores"].items():
                expected_score = published[
                    test_set_directory.name, Path(row["file"]).stem, f"{name}-{reference_name}"
                ]
                # sacreBLEU 2.6.0 is itself this far from the two-reference chrF with Chinese.
                is_two_reference_chrf = (name, reference_name) == ("chrf", "all")
                is_approximate = is_two_reference_chrf and "zh" in test_set_directory.name
                score_count += 1
                mismatch_count += abs(score - expected_score) > (0.01 if is_approximate else 1e-9)
    print(f"published WMT22 figures: {score_count} compared, {mismatch_count} differ")
    return mismatch_count


def check_nist_scores(data_directory: Path) -> int:
    """sacreBLEU has no NIST. With one reference, NLTK's follows the same definition."""
    mismatch_count = 0
    for directory in sorted(data_directory.glob("wmt2[24]/*-*/")):
        lang, reference = directory.name[-2:], read_file_lines(directory / "ref.A.txt")
        output = read_file_lines(min(directory.glob("systems/*")))
        tokenize = build_sacrebleu_metric("bleu", lang)._preprocess_segment
        expected = corpus_nist(
            [[tokenize(text).split()] for text in reference],
            [tokenize(text).split() for text in output],
        )
        actual = Scorer([reference], lang, ["nist"]).score(output)["nist"].score
        print(f"NIST, {directory.parent.name} {directory.name}: {actual:.6f}, NLTK {expected:.6f}")
        mismatch_count += abs(actual - expected) > 1e-9
    return mismatch_count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path)
    options = parser.parse_args()
    failure_count = check_published_scores(options.data / "wmt22") + check_nist_scores(options.data)
    sys.exit(bool(failure_count + check_statistics(options.data, options.cache)))
