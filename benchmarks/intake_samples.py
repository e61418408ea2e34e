"""Read the real sample of each format, and compare with a naive reading and published scores.

python benchmarks/intake_samples.py DATA
"""

import argparse
import csv
import html
import json
import re
from collections.abc import Iterator
from pathlib import Path

from real_outputs import load_file

from evaluation.formats.documents import build_source
from evaluation.formats.parsed_file import Document
from evaluation.kinds.translation.kind import KIND

type Comparisons = Iterator[tuple[str, bool]]
MARKUP_SAMPLES = [
    ("format-wmt-sgml", "en-de", ("*-src.*", "*-ref.*", "*6808*")),
    ("format-cwmt-xml", "en-zh", ("src.xml", "ref.xml", "1best.xml")),
]


def split_words(segments: list[str]) -> list[list[str]]:
    return [segment.split() for segment in segments]


def compare_markup_samples(data_directory: Path) -> Comparisons:
    """These files have their segments in source order, so a regular expression can read them."""
    for directory, direction, patterns in MARKUP_SAMPLES:
        source, reference, output = (
            load_file(next((data_directory / directory).glob(pattern))) for pattern in patterns
        )
        corpus = KIND.read_corpus(direction, source, [reference])
        for file, actual in (
            (source, corpus.source.segments),
            (reference, [text for stream in corpus.references.values() for text in stream]),
            (output, KIND.read_outputs(output, [corpus.source])[0].segments),
        ):
            expected = re.findall(r"<seg [^>]*>(.*?)</seg>", file.data.decode(), re.S)
            is_equal = split_words(actual) == split_words(list(map(html.unescape, expected)))
            yield f"{file.name}, {len(actual)} segments", is_equal


def compare_json_samples(data_directory: Path) -> Comparisons:
    """The samples have no source, so one is built from their records in reverse order."""
    for path in sorted(data_directory.glob("format-wmt25-jsonl/*.jsonl")):
        records = [json.loads(line) for line in reversed(path.read_bytes().splitlines())]
        documents = [
            Document(record["doc_id"], record["hypothesis"].split("\n\n")) for record in records
        ]
        source = build_source(documents[0].id.partition("_#_")[0], documents, path.name, "")
        actual = KIND.read_outputs(load_file(path), [source])[0].segments
        yield (
            f"{path.name}, {len(actual)} segments",
            split_words(actual) == split_words(source.segments),
        )


def compare_published_scores(data_directory: Path) -> Comparisons:
    corpus = KIND.read_corpus(
        "de-fr", load_file(data_directory / "wmt22/wmttest2022.de-fr.all.xml"), []
    )
    scorer = KIND.scorer(list(corpus.references.values()), "fr", ("bleu", "chrf"), cased=True)
    table = (data_directory / "wmt22/published-scores.tsv").read_text().splitlines()
    published = {
        (row["system"], row["metric"]): float(row["score"])
        for row in csv.DictReader(table, delimiter="\t")
        if row["pair"] == "de-fr"
    }
    for system, segments in corpus.outputs.items():
        for metric, score in scorer.score(segments).items():
            is_equal = abs(score.score - published[system, f"{metric}-all"]) < 1e-9
            yield f"de-fr {system}, {metric} {score.score:.4f}", is_equal


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data_directory = parser.parse_args().data
    comparisons = [
        *compare_markup_samples(data_directory),
        *compare_json_samples(data_directory),
        *compare_published_scores(data_directory),
    ]
    for name, is_equal in comparisons:
        print(f"{name}: {'same' if is_equal else 'DIFFERENT'}")
    raise SystemExit(not all(is_equal for _, is_equal in comparisons))


if __name__ == "__main__":
    main()
