"""The `podium` command. Only the chosen command's module is imported, so that each starts fast.

A command's module has `add_arguments(parser)` and `run_command(arguments)`.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from evaluation.errors import InputError

COMMANDS = {
    "demo": ("demo", "serve, with an example campaign loaded"),
    "serve": ("serve", "migrate, then run the web server and workers"),
    "import": ("import_campaign", "create or update a campaign from campaign.toml or a bundle"),
    "submit": ("submit", "upload an output to a site and wait for its scores"),
    "score": ("score", "score outputs against references"),
    "compare": ("compare", "test outputs against a baseline for significance"),
    "detokenize": ("detokenize", "undo tokenization and subword marks"),
    "baseline": ("baseline", "train or run a reference system"),
    "prepare": ("prepare", "run one of the baselines' text or corpus steps"),
    "combine": ("combine", "combine several systems' outputs into one"),
    "backup": ("backup", "copy the site's database and files into one archive"),
    "restore": ("restore", "load a backup into an empty site"),
    "run": ("run", "run one process of a site: web, a worker or the scheduler"),
    "manage": ("manage", "run a Django management command"),
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="podium", description="Run and score shared tasks.")
    # The version lookup takes 40 ms, so it runs only for --version.
    version = import_module("importlib.metadata").version("podium") if "--version" in argv else ""
    parser.add_argument("--version", action="version", version=version)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module_name, summary) in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:
            module = import_module(f"podium.cli.{module_name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run_command=module.run_command)
    arguments = parser.parse_args(argv)
    try:
        arguments.run_command(arguments)
    except (InputError, OSError) as error:
        print(f"podium: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
