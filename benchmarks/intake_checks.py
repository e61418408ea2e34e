"""Measure the checks' recall on corrupted copies of real outputs, and their notes on valid ones.

python benchmarks/intake_checks.py DATA [--lines N] [--seed N]
"""

import argparse
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from real_outputs import Translation, iterate_human_translations, iterate_system_outputs

from evaluation.formats.documents import build_plain_source
from evaluation.kinds.translation.kind import KIND

# Modifies the lines in place. A shift returns the index of its first line.
type Corruption = Callable[[list[str], Translation, random.Random], int | None]


def choose_span(lines: list[str], rng: random.Random, min_share: float) -> tuple[int, int]:
    length = rng.randint(max(2, int(min_share * len(lines))), len(lines))
    start = rng.randint(0, len(lines) - length)
    return start, start + length


def drop_line(lines: list[str], _: Translation, rng: random.Random) -> int:
    start, end = choose_span(lines, rng, 0.02 if len(lines) > 500 else 0.5)
    lines.insert(end - 1, lines.pop(start))
    return start


def split_line(lines: list[str], _: Translation, rng: random.Random) -> int:
    start, end = choose_span(lines, rng, 0.02 if len(lines) > 500 else 0.5)
    line = lines[start]
    lines[start:end] = [line[: len(line) // 2], line[len(line) // 2 :], *lines[start + 1 : end - 1]]
    return start


def rotate_lines(lines: list[str], _: Translation, rng: random.Random) -> int:
    shift = rng.choice((-1, 1)) * rng.randint(1, min(10, len(lines) // 5))
    lines[:] = lines[shift:] + lines[:shift]
    return 0


def shuffle_all_lines(lines: list[str], _: Translation, rng: random.Random) -> None:
    rng.shuffle(lines)


def shuffle_span(lines: list[str], _: Translation, rng: random.Random) -> None:
    start, end = choose_span(lines, rng, 0.05 if len(lines) > 500 else 0.5)
    lines[start:end] = rng.sample(lines[start:end], end - start)


def sort_by_length(lines: list[str], _: Translation, rng: random.Random) -> None:
    lines.sort(key=len)


def copy_source(lines: list[str], translation: Translation, rng: random.Random) -> None:
    start, end = choose_span(lines, rng, 0.3)
    lines[start:end] = translation.source.segments[start:end]


def clear_lines(lines: list[str], _: Translation, rng: random.Random) -> None:
    empty_count = max(3, int(rng.uniform(0.03, 0.5) * len(lines)))
    for index in rng.sample(range(len(lines)), empty_count):
        lines[index] = ""


def insert_loops(lines: list[str], _: Translation, rng: random.Random) -> None:
    for index in rng.sample(range(len(lines)), rng.randint(1, 5)):
        words = re.findall(r"\w{1,12}\W*", lines[index]) or ["la "]
        prefix_words = words[: rng.randint(1, len(words))]
        phrase = "".join(prefix_words[-rng.randint(1, 4) :])
        lines[index] = "".join(prefix_words) + phrase * rng.randint(10, 40)


CORRUPTIONS: dict[str, tuple[Corruption, str]] = {
    "a line dropped": (drop_line, "shifted"),
    "a line split": (split_line, "shifted"),
    "all shifted by up to 10": (rotate_lines, "shifted"),
    "all shuffled": (shuffle_all_lines, "shuffled"),
    "a part shuffled": (shuffle_span, "shuffled"),
    "sorted by length": (sort_by_length, "shuffled"),
    "source copied": (copy_source, "source-copied"),
    "lines emptied": (clear_lines, "empty-lines"),
    "loops": (insert_loops, "repetition"),
}


def choose_excerpt(translation: Translation, line_count: int, rng: random.Random) -> Translation:
    start = rng.randint(0, max(0, len(translation.lines) - line_count))
    source = build_plain_source(
        translation.source.direction, translation.source.segments[start : start + line_count]
    )
    return replace(translation, source=source, lines=translation.lines[start : start + line_count])


def report_valid_outputs(translations: list[Translation]) -> None:
    seconds = []
    for translation in translations:
        start = time.process_time()
        notes = KIND.check(translation.lines, translation.source)
        seconds.append(time.process_time() - start)
        for note in notes:
            print(f"{translation.name}: {note.message}")
    median, first_call = statistics.median(seconds) * 1000, seconds[0] * 1000
    print(
        f"{len(translations)} valid files: median {median:.0f} ms, the first {first_call:.0f} ms\n"
    )


def report_corrupted_outputs(translations: list[Translation], rng: random.Random) -> None:
    detection_counts: Counter[str] = Counter()
    distances = []
    for translation in translations:
        original_notes = KIND.check(translation.lines, translation.source)
        for name, (corrupt, code) in CORRUPTIONS.items():
            lines = list(translation.lines)
            start = corrupt(lines, translation, rng)
            notes = [
                note for note in KIND.check(lines, translation.source) if note not in original_notes
            ]
            for note in (note for note in notes if note.code == code):
                detection_counts[name] += 1
                if start is not None and (line_match := re.search(r"line (\d+)", note.message)):
                    distances.append(abs(int(line_match[1]) - 1 - start))
        source_lang, target_lang = translation.source.direction.split("-")
        wrong_lang = rng.choice(
            sorted({"en", "es", "ca", "pt", "eu", "gl", "de"} - {source_lang, target_lang})
        )
        notes = KIND.check(
            translation.lines, replace(translation.source, direction=f"{source_lang}-{wrong_lang}")
        )
        detection_counts["wrong language"] += any(note.code == "wrong-language" for note in notes)
    for name in (*CORRUPTIONS, "wrong language"):
        print(f"{name}: {detection_counts[name]} of {len(translations)} detected")
    located_count = sum(distance <= 5 for distance in distances)
    print(f"shifts located within 5 lines: {located_count} of {len(distances)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--lines", type=int, help="use an excerpt of this many lines of each file")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    translations = [
        *iterate_system_outputs(arguments.data),
        *iterate_human_translations(arguments.data),
    ]
    if arguments.lines:
        translations = [
            choose_excerpt(translation, arguments.lines, rng) for translation in translations
        ]
    report_valid_outputs(translations)
    report_corrupted_outputs(translations, rng)


if __name__ == "__main__":
    main()
