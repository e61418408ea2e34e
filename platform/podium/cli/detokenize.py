"""podium detokenize --lang TAG < in > out"""

import argparse
import sys

from evaluation.corpus import File
from evaluation.formats.limits import TRAINING_LIMITS
from evaluation.formats.plain import read_lines, write_lines
from evaluation.text.cleanup import detokenize_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lang", required=True, metavar="TAG", help="the text's language, as in ca"
    )


def run_command(arguments: argparse.Namespace) -> None:
    data = sys.stdin.buffer.read()
    lines = read_lines(File("The input", data), limits=TRAINING_LIMITS)
    sys.stdout.buffer.write(write_lines(detokenize_lines(lines, arguments.lang)))
