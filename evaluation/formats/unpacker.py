"""Extract zip and gzip archives in memory, never reading more than the limits allow."""

import gzip
import io
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import IO

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.limits import MEGABYTE, FileLimits, format_megabytes

_ZIP_ENTRY_SIGNATURE = b"PK\x01\x02"
_METADATA_NAMES = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"}
_OFFICE_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_CORRUPTION_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    OverflowError,
)


class Unpacker:
    """Enforces the byte and member limits across all nesting levels of one archive."""

    def __init__(self, name: str, limits: FileLimits, *, keep_metadata: bool = False) -> None:
        self.keep_metadata = keep_metadata
        self.name = name
        self.limits = limits
        self.remaining_byte_count = limits.max_extracted_bytes
        self.remaining_member_count = limits.max_members

    def extract_members(self, file: File, depth: int) -> list[File]:
        """Return the direct members of `file`, which is nested inside `depth` archives."""
        if depth == self.limits.max_depth:
            raise InputError(
                f"{self.name} has archives nested deeper than the limit of {self.limits.max_depth}."
            )
        try:
            if file.data.startswith(b"PK"):
                return self._extract_zip(file, depth)
            return self._extract_gzip(file)
        except InputError:
            raise
        except _CORRUPTION_ERRORS as error:
            raise InputError(f"{file.name} is damaged or cut short. Pack it again.") from error

    def _extract_gzip(self, file: File) -> list[File]:
        with gzip.GzipFile(fileobj=io.BytesIO(file.data)) as stream:
            return [File(file.name.removesuffix(".gz"), self._read_member(stream))]

    def _extract_zip(self, file: File, depth: int) -> list[File]:
        # Count signatures first: opening a `ZipFile` allocates an object for every entry.
        if file.data.count(_ZIP_ENTRY_SIGNATURE) > self.remaining_member_count:
            raise InputError(
                f"{self.name} holds more than the limit of {self.limits.max_members} files."
            )
        directory = PurePosixPath(file.name).parent if depth else PurePosixPath()
        members = []
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            self.remaining_member_count -= len(archive.infolist())
            if _OFFICE_MEMBERS.intersection(archive.namelist()):
                raise InputError(f"{file.name} is an office document. Save it as UTF-8 plain text.")
            for entry in archive.infolist():
                path = PurePosixPath(entry.filename.replace("\\", "/"))
                is_directory = entry.filename.endswith(("/", "\\"))
                if is_directory or (is_metadata_path(path) and not self.keep_metadata):
                    continue
                self._validate_entry(entry, path)
                with archive.open(entry) as stream:
                    members.append(File(str(directory / path), self._read_member(stream)))
        return members

    def _validate_entry(self, entry: zipfile.ZipInfo, path: PurePosixPath) -> None:
        if path.is_absolute() or ".." in path.parts:
            raise InputError(f"{self.name} holds a path that leads out of the archive.")
        if entry.flag_bits & 1:
            raise InputError(f"{self.name} is protected by a password. Zip it without one.")
        # zipfile cannot limit the decompressed size of one read of bzip2 or LZMA data.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{self.name} uses a rare compression method. Zip it with Deflate.")

    def _read_member(self, stream: io.BufferedIOBase | IO[bytes]) -> bytes:
        buffer = io.BytesIO()
        while chunk := stream.read(MEGABYTE):
            self.remaining_byte_count -= len(chunk)
            if self.remaining_byte_count < 0:
                limit = format_megabytes(self.limits.max_extracted_bytes)
                raise InputError(f"{self.name} unpacks to more than the limit of {limit}.")
            buffer.write(chunk)
        return buffer.getvalue()


def is_metadata_path(path: PurePosixPath) -> bool:
    """Return whether `path` is a metadata file that macOS or Windows adds to a directory."""
    return path.name.startswith("._") or not _METADATA_NAMES.isdisjoint(path.parts)
