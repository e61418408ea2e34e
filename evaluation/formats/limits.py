"""Size and nesting limits for input files. docs/formats.md lists the same values."""

from dataclasses import dataclass

MEGABYTE = 2**20
MAX_FILE_BYTES = 64 * MEGABYTE
MAX_MARKUP_DEPTH = 32
MAX_MARKUP_TAGS = 2_500_000
MAX_SGML_BYTES = 32 * MEGABYTE  # SGML is decoded in one piece, other formats in blocks
MAX_TAG_CHARACTERS = 10_000
MAX_LINE_CHARACTERS = 4_000_000  # a JSON Lines record is a whole document
MAX_TEXTS = 1000  # sources, references and systems in one file
MAX_ID_CHARACTERS = 500


@dataclass(frozen=True)
class FileLimits:
    max_file_bytes: int = MAX_FILE_BYTES
    max_extracted_bytes: int = 128 * MEGABYTE  # total over all members and nesting levels
    max_members: int = 1000  # total over all nesting levels, including directories
    max_depth: int = 2  # a zip of gzipped files has depth 2
    max_lines: int = 1_000_000


UPLOAD_LIMITS = FileLimits()
TRAINING_LIMITS = FileLimits(
    max_file_bytes=4096 * MEGABYTE, max_extracted_bytes=4096 * MEGABYTE, max_lines=50_000_000
)


def format_megabytes(byte_count: int) -> str:
    return f"{byte_count / MEGABYTE:,.4g} MB"
