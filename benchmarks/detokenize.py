"""Measure the detokenizer's accuracy and speed against the sacremoses detokenizer.

python benchmarks/detokenize.py DATA
"""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from real_outputs import iterate_system_outputs, load_file
from sacrebleu import corpus_bleu
from sacremoses import MosesDetokenizer, MosesTokenizer

from evaluation.direction import Direction
from evaluation.formats.plain import read_lines
from evaluation.text.cleanup import clean_segments, detokenize_lines, normalize_segments

LANGUAGES_BY_PATH = {
    "ntrex/es.txt": "es",
    "ntrex/ca.txt": "ca",
    "ntrex/eu.txt": "eu",
    "ntrex/pt.txt": "pt",
    "wmt24/en-es/ref.A.txt": "es",
    "wmt24/en-es/source.txt": "en",
    "wmt22/de-en/ref.A.txt": "en",
    "wmt22/en-de/ref.A.txt": "de",
    "libreoffice/es-ca/test.ca": "ca",
    "libreoffice/es-pt/test.pt": "pt",
    "tico19/ar-en/test.ar": "ar",
}


def tokenize_lines(lines: list[str], lang: str) -> list[str]:
    tokenizer = MosesTokenizer(lang)
    return [tokenizer.tokenize(line, return_str=True) for line in lines]


def detokenize_with_sacremoses(lines: list[str], lang: str) -> list[str]:
    detokenizer = MosesDetokenizer(lang)
    return [detokenizer.detokenize(line.split()) for line in lines]


def measure_restoration(
    detokenizer: Callable[[list[str], str], list[str]],
    tokens: list[str],
    lines: list[str],
    lang: str,
) -> Iterator[str]:
    start = time.process_time()
    restored = detokenizer(tokens, lang)
    seconds = time.process_time() - start
    exact_match_count = sum(
        actual.split() == expected.split() for actual, expected in zip(restored, lines, strict=True)
    )
    yield f"{corpus_bleu(restored, [lines], force=True).score:.2f}"
    yield f"{exact_match_count / len(lines):.1%}"
    yield f"{seconds * 1000:.0f}"


def report_restoration(data_directory: Path) -> None:
    print("| text | BLEU | same lines | ms | sacremoses: BLEU | same lines | ms |")
    print("|---" * 7 + "|")
    for path, lang in LANGUAGES_BY_PATH.items():
        lines = normalize_segments(read_lines(load_file(data_directory / path)))
        tokens = tokenize_lines(lines, lang)
        cells = (
            cell
            for detokenizer in (detokenize_lines, detokenize_with_sacremoses)
            for cell in measure_restoration(detokenizer, tokens, lines, lang)
        )
        print(f"| {path} | {' | '.join(cells)} |")


def report_detection(data_directory: Path) -> None:
    output_count = false_positive_count = detected_count = 0
    for output in iterate_system_outputs(data_directory):
        lang = Direction.from_string(output.source.direction).target
        output_count += 1
        steps = clean_segments(output.lines, lang).steps
        if any(step.startswith(("detokenized", "joined")) for step in steps):
            false_positive_count += 1
            print(f"{output.name}: {', '.join(steps)}")
        detected_count += (
            "detokenized" in clean_segments(tokenize_lines(output.lines[:200], lang), lang).steps
        )
    print(f"\nplain outputs misclassified as tokenized: {false_positive_count} of {output_count}")
    print(f"tokenized copies of their first 200 lines detected: {detected_count} of {output_count}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data_directory = parser.parse_args().data
    report_restoration(data_directory)
    report_detection(data_directory)


if __name__ == "__main__":
    main()
