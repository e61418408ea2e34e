"""Measure the incidental overlap of real references with their training data and system outputs.

uv run python -m benchmarks.exposure DATA_DIRECTORY
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from evaluation.corpus import File
from evaluation.exposure.fingerprints import ReferenceFingerprint, build_index, search_index
from evaluation.kinds import get_kind


class OverlapCase(NamedTuple):
    kind: str
    direction: str
    source: str
    reference: str
    public_pattern: str


def list_cases(data_directory: Path) -> Iterator[OverlapCase]:
    for directory, direction, split in (
        ("libreoffice/es-ca", "es-ca", "test"),
        ("libreoffice/es-eu", "es-eu", "test"),
        ("libreoffice/es-pt", "es-pt", "test"),
        ("multi30k", "en-de", "test2016"),
        ("tanaka", "ja-en", "test"),
        ("tanaka", "en-ja", "test"),
        ("wmt-news/de-en", "de-en", "dev"),
        ("wmt-news/zh-en", "en-zh", "dev"),
    ):
        source, reference = (f"{directory}/{split}.{lang}" for lang in direction.split("-"))
        yield OverlapCase("translation", direction, source, reference, f"{directory}/train.*")
        yield OverlapCase("translation", direction, source, reference, source)
    raw_path, normalized_path = "rocs-mt/test.raw.en", "rocs-mt/test.norm.en"
    yield OverlapCase("translation", "en-en", raw_path, normalized_path, raw_path)
    for campaign in ("wmt22", "wmt24"):
        for path in sorted((data_directory / campaign).glob("*/ref.A.txt")):
            directory = f"{campaign}/{path.parent.name}"
            files = (path.parent.name, f"{directory}/source.txt", f"{directory}/ref.A.txt")
            yield OverlapCase("translation", *files, f"{campaign}/*/source.txt")
            yield OverlapCase("translation", *files, f"{directory}/systems/*")
    for lang in ("ces", "mon"):
        gold = f"sigmorphon2022/{lang}/test.gold.tsv.gz"
        yield OverlapCase(
            "segmentation", lang, gold, gold, f"sigmorphon2022/{lang}/[td][re][av]*.gz"
        )
    table = "mlqe-pe/ro-en/test.da.tsv.gz"
    for reference, pattern in (
        (table, "train.da.tsv.gz"),
        ("mlqe-pe/ro-en/test.hter.gz", "tr*ter*"),
    ):
        yield OverlapCase(
            "quality-estimation", "ro-en", table, reference, f"mlqe-pe/ro-en/{pattern}"
        )


def read_file(path: Path) -> File:
    return File(path.name, path.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data_directory = parser.parse_args().data
    print("share  distinctive  seconds  reference <- public files")
    for case in list_cases(data_directory):
        kind = get_kind(case.kind)
        files = (
            read_file(data_directory / case.source),
            [read_file(data_directory / case.reference)],
        )
        corpus = kind.read_corpus(case.direction, *files)
        public_files = [read_file(path) for path in data_directory.glob(case.public_pattern)]
        start_time = time.perf_counter()
        [reference] = corpus.references.values()
        fingerprint = ReferenceFingerprint.from_secrets(kind.list_secrets(reference, corpus.source))
        index = build_index(kind.extract_keys(public_files, case.direction))
        overlap = fingerprint.measure_overlap(search_index(index, fingerprint.hashes))
        print(
            f"{overlap.share:5.1%}  {overlap.distinctive_share:11.1%}  "
            f"{time.perf_counter() - start_time:7.2f}  {case.reference} <- {case.public_pattern}"
        )


if __name__ == "__main__":
    main()
