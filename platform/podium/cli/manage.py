from argparse import REMAINDER, ArgumentParser, Namespace

from podium.startup import run_management_command


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("argv", nargs=REMAINDER, metavar="COMMAND", help="such as createsuperuser")


def run_command(arguments: Namespace) -> None:
    run_management_command(["podium manage", *arguments.argv])
