"""Extract the files from an upload, which may be a zip or gzip archive."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.limits import UPLOAD_LIMITS, FileLimits, format_megabytes

if TYPE_CHECKING:
    from evaluation.formats.unpacker import Unpacker

_GZIP_SIGNATURE = b"\x1f\x8b"
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")


def extract_files(file: File, *, limits: FileLimits = UPLOAD_LIMITS) -> list[File]:
    """Extract `file` recursively, or return `[file]` if it is not an archive.

    Members are named by their paths in the archive, which are relative and never contain `..`. A
    gzipped file's name loses its `.gz` suffix.
    """
    _check_file_size(file, limits)
    if not _is_archive(file):
        return [file]
    return list(_extract_recursively(file, _create_unpacker(file, limits), depth=0))


def extract_single_file(file: File, *, limits: FileLimits = UPLOAD_LIMITS) -> File:
    members = extract_files(file, limits=limits)
    if len(members) != 1:
        raise InputError(f"{file.name} holds {len(members)} files, but must hold exactly one.")
    return members[0]


def read_zip_members(file: File, *, limits: FileLimits = UPLOAD_LIMITS) -> list[File]:
    """Return all members of `file`, including OS metadata. Nested archives are not extracted."""
    _check_file_size(file, limits)
    if not is_zip(file):
        raise InputError(f"{file.name} is not a zip file.")
    return _create_unpacker(file, limits, keep_metadata=True).extract_members(file, depth=0)


def is_zip(file: File) -> bool:
    return file.data.startswith(_ZIP_SIGNATURES)


def _is_archive(file: File) -> bool:
    return is_zip(file) or file.data.startswith(_GZIP_SIGNATURE)


def _extract_recursively(file: File, unpacker: Unpacker, depth: int) -> Iterator[File]:
    for member in unpacker.extract_members(file, depth):
        yield from (
            _extract_recursively(member, unpacker, depth + 1) if _is_archive(member) else [member]
        )


def _create_unpacker(file: File, limits: FileLimits, *, keep_metadata: bool = False) -> Unpacker:
    # Imported lazily: importing zipfile takes longer than reading a plain-text upload.
    module = import_module("evaluation.formats.unpacker")
    return module.Unpacker(file.name, limits, keep_metadata=keep_metadata)


def _check_file_size(file: File, limits: FileLimits) -> None:
    if len(file.data) > limits.max_file_bytes:
        raise InputError(
            f"{file.name} is larger than the limit of {format_megabytes(limits.max_file_bytes)}."
        )
