from argparse import ArgumentParser, Namespace
from pathlib import Path

from podium.startup import start_django


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="made by podium backup")


def run_command(arguments: Namespace) -> None:
    start_django()
    from podium.backups.restoring import restore_backup  # models load only once Django has started

    restore_backup(arguments.file)
    print(f"Restored {arguments.file}.")
