from argparse import ArgumentParser, Namespace
from pathlib import Path

from podium.backups.writing import write_backup
from podium.startup import start_django


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")


def run_command(arguments: Namespace) -> None:
    start_django()
    write_backup(arguments.file)
    print(f"Wrote {arguments.file}. It holds hidden references and password hashes.")
