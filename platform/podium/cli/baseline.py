"""`podium baseline`: train a reference system, or run a trained one."""

import signal
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from types import FrameType

from evaluation import models
from evaluation.baselines.base import Training
from evaluation.direction import Direction
from evaluation.kinds import DEFAULT_KIND, KIND_PACKAGES, get_baseline, get_baselines
from podium.cli.baseline_io import add_training_options, print_progress, read_file, read_recipe
from podium.cli.garbage_collection import pause_garbage_collection


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action")
    train_parser = actions.add_parser("train", help="train a system and write its model directory")
    system_names = "; ".join(f"{kind}: {', '.join(get_baselines(kind))}" for kind in KIND_PACKAGES)
    train_parser.add_argument("system", metavar="SYSTEM", help=system_names)
    train_parser.add_argument("--kind", choices=KIND_PACKAGES, default=DEFAULT_KIND)
    add_training_options(train_parser, is_required=False)
    train_parser.add_argument(
        "--cover", type=Path, metavar="FILE", help="the source to be translated, for [selection]"
    )
    train_parser.add_argument("--model", type=Path, required=True, metavar="DIR")
    run_parser = actions.add_parser(
        "run", help="run a model from standard input to standard output"
    )
    run_parser.add_argument("--model", type=Path, required=True, metavar="DIR")
    run_parser.add_argument(
        "--allow-command", action="store_true", help="let the model start the program it names"
    )


@pause_garbage_collection()
def run_command(arguments: Namespace) -> None:
    for signal_number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(signal_number) == signal.SIG_DFL:  # under nohup, SIGHUP stays ignored
            signal.signal(signal_number, _exit_on_signal)
    if arguments.action == "train":
        _train_baseline(arguments)
    else:
        output = models.run_model(
            arguments.model, read_file(), allow_command=arguments.allow_command
        )
        sys.stdout.buffer.write(output.data)


def _train_baseline(arguments: Namespace) -> None:
    entry = get_baseline(arguments.kind, arguments.system)
    training = Training(
        direction=Direction.from_string(arguments.direction),
        corpora=[list(map(read_file, paths)) for paths in arguments.train],
        dev=list(map(read_file, arguments.dev)),
        recipe=read_recipe(arguments.recipe, is_trusted=entry.runs_program),
        report=print_progress,
        cover=read_file(arguments.cover) if arguments.cover else None,
    )
    models.train_model(arguments.kind, arguments.system, training, arguments.model)


def _exit_on_signal(signal_number: int, frame: FrameType | None) -> None:
    """Unwind the stack, which kills child processes and removes a partial model."""
    raise SystemExit(128 + signal_number)
