from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from django.conf import settings
from tqdm import tqdm

from evaluation.corpus import File
from podium.bundles.sources import DirectoryBundle, ZipBundle
from podium.startup import start_django


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="CAMPAIGN.toml", help="or a zipped bundle")
    parser.add_argument("--slug", default="", help="an address to use instead of the file's")
    parser.add_argument("--dry-run", action="store_true", help="list the changes and save none")
    parser.add_argument(
        "--overwrite", action="store_true", help="let the file win conflicts with the console"
    )


def run_command(arguments: Namespace) -> None:
    path = arguments.file
    bundle = (
        ZipBundle(File(path.name, path.read_bytes()))
        if path.suffix == ".zip"
        else DirectoryBundle(path)
    )
    start_django(migrate=True)
    from podium.bundles.importing import import_campaign  # models load only once Django has started

    progress = partial(tqdm, desc="Reading", unit=" test sets")
    imported = import_campaign(
        bundle=bundle,
        slug=arguments.slug,
        overwrite=arguments.overwrite,
        dry_run=arguments.dry_run,
        progress=progress,
    )
    slug = imported.campaign.slug
    if arguments.dry_run:
        print(*imported.changes or ["The file would change nothing."], sep="\n")
        print(f"{slug}: this was a dry run, and nothing was saved.")
        return
    print(f"{slug}: {imported.summary}")
    print(f"`podium serve` shows it at /{slug}/, from the data in {settings.DATA_DIRECTORY}.")
