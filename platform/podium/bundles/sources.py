"""Readers for the files that `campaign.toml` names."""

import glob
import posixpath
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Protocol

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.archives import read_zip_members
from evaluation.formats.limits import MEGABYTE, UPLOAD_LIMITS
from evaluation.formats.unpacker import is_metadata_path

MANIFEST_FILENAME = "campaign.toml"
BUNDLE_LIMITS = replace(
    UPLOAD_LIMITS,
    max_file_bytes=512 * MEGABYTE,
    max_extracted_bytes=2048 * MEGABYTE,
    max_members=50_000,
)


class BundleReader(Protocol):
    manifest: bytes

    def read_file(self, path: str) -> File: ...

    def match_paths(self, pattern: str) -> list[str]: ...


class DirectoryBundle:
    """Files on the operator's disk, relative to the campaign file."""

    def __init__(self, manifest: Path) -> None:
        self.root, self.manifest = manifest.parent, manifest.read_bytes()

    def read_file(self, path: str) -> File:
        try:
            return File(path, (self.root / path).read_bytes())
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error

    def match_paths(self, pattern: str) -> list[str]:
        return sorted(glob.glob(pattern, root_dir=self.root))  # noqa: PTH207 (it may be absolute)


class ZipBundle:
    """Files in a zip. No path in it can reach the server's disk."""

    def __init__(self, archive: File) -> None:
        members = read_zip_members(archive, limits=BUNDLE_LIMITS)
        manifests = [
            member for member in members if PurePosixPath(member.name).name == MANIFEST_FILENAME
        ]
        # A deeper manifest is data, such as an upload of that name in an export.
        depth = min((member.name.count("/") for member in manifests), default=0)
        manifests = [member for member in manifests if member.name.count("/") == depth]
        if len(manifests) != 1:
            raise InputError(
                f"A bundle is a zip with one {MANIFEST_FILENAME} and the files that it names."
            )
        root, self.manifest = posixpath.dirname(manifests[0].name), manifests[0].data
        self.members = {
            posixpath.relpath(member.name, root or "."): member.data for member in members
        }

    def read_file(self, path: str) -> File:
        if (data := self.members.get(posixpath.normpath(path))) is None:
            raise InputError(f"The bundle has no file {path}.")
        return File(path, data)

    def match_paths(self, pattern: str) -> list[str]:
        anchored_pattern = f"/{posixpath.normpath(pattern)}"
        paths = {name: PurePosixPath("/", name) for name in self.members}
        return sorted(
            name
            for name, path in paths.items()
            if path.match(anchored_pattern) and not is_metadata_path(path)
        )
