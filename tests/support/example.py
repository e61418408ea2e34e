"""A small campaign from the example's model-written text, with a marker in each reference."""

from collections.abc import Iterable
from pathlib import Path

from evaluation.corpus import File
from podium.common import files

DEMO_DIRECTORY = Path(files.__file__).parents[1] / "demo" / "data"
REFERENCE_MARKER = "zzhiddenzz"


def read_demo_lines(name: str) -> list[str]:
    return (DEMO_DIRECTORY / "translation" / name).read_text().splitlines()


def encode_lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


SOURCE = read_demo_lines("test.es.txt")
REFERENCE = [f"{REFERENCE_MARKER} {line}" for line in read_demo_lines("test.ca.txt")]
CORRECTED = [f"{REFERENCE_MARKER} {line}" for line in read_demo_lines("sample.es-ca.txt")]
GOOD, FAIR, POOR = (
    read_demo_lines(f"systems/es-ca/{name}.txt") for name in ("Aurora", "Cirrus", "Delta")
)

MANIFEST = """
slug = "{slug}"
name = "Iberian"
{settings}

[[phases]]
name = "test"
opens = 2025-01-01
{phase}

[[test_sets]]
direction = "es-ca"
source = "es.txt"
references = ["ca.txt"]
documents = "documents.tsv"
{test_set}
"""


def build_bundle(
    slug: str = "iberian",
    settings: str = "",
    phase: str = "",
    test_set: str = "",
    extra_files: dict[str, list[str]] | None = None,
) -> File:
    """The arguments are further lines for the tables of `campaign.toml`, and further files."""
    manifest = MANIFEST.format(slug=slug, settings=settings, phase=phase, test_set=test_set)
    texts = {
        "campaign.toml": [manifest],
        "es.txt": SOURCE,
        "ca.txt": REFERENCE,
        "documents.tsv": read_demo_lines("documents.tsv"),
    } | (extra_files or {})
    return files.create_zip(
        "bundle.zip", [File(name, encode_lines(text)) for name, text in texts.items()]
    )
