"""Files, streams and progress for `podium baseline` and `podium prepare`."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from evaluation.baselines.recipe import parse_recipe
from evaluation.corpus import File
from evaluation.formats.limits import TRAINING_LIMITS
from evaluation.formats.plain import decode_text, read_lines, write_lines


def add_training_options(parser: ArgumentParser, *, is_required: bool) -> None:
    parser.add_argument("--direction", required=True, help="such as es-ca")
    parser.add_argument(
        "--train",
        type=Path,
        nargs="+",
        action="append",
        default=[],
        required=is_required,
        metavar="FILE",
        help="a corpus, for translation its source and target file; repeat for each corpus",
    )
    parser.add_argument(
        "--dev",
        type=Path,
        nargs="+",
        default=[],
        required=is_required,
        metavar="FILE",
        help="held-out data, in the same form",
    )
    add_recipe_option(parser)


def add_recipe_option(parser: ArgumentParser) -> None:
    parser.add_argument("--recipe", type=Path, metavar="TOML", help="a file of settings")


def read_file(path: Path | None = None) -> File:
    """Read `path`, or standard input if it is None."""
    if path is None:
        return File("The input", sys.stdin.buffer.read())
    return File(path.name, path.read_bytes())


def read_text_lines(path: Path | None = None) -> list[str]:
    return read_lines(read_file(path), limits=TRAINING_LIMITS)


def read_recipe(path: Path | None, *, is_trusted: bool = False) -> dict[str, Any]:
    return parse_recipe(decode_text(read_file(path)), is_trusted=is_trusted) if path else {}


def print_lines(lines: Iterable[str]) -> None:
    sys.stdout.buffer.write(write_lines(lines))


def print_tokens(sentences: Iterable[list[str]]) -> None:
    print_lines(map(" ".join, sentences))


def print_progress(fraction: float, stage: str) -> None:
    print(f"[{fraction:4.0%}] {stage}", file=sys.stderr, flush=True)
