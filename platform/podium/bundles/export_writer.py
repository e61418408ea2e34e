from dataclasses import dataclass, field
from zipfile import ZipFile

from podium.common import files


@dataclass
class ExportWriter:
    """Adds members to an export, and records the digests and paths that its state file needs."""

    archive: ZipFile
    digests: dict[str, str] = field(default_factory=dict)  # by path
    submission_paths: dict[int, str] = field(default_factory=dict)  # by submission id

    def add_member(self, path: str, data: bytes) -> str:
        """Return the member's path, which gets a prefix if another member has `path`."""
        digest = files.compute_digest(data)
        while self.digests.get(path, digest) != digest:
            directory, _, filename = path.rpartition("/")
            path = f"{directory}/_{filename}"
        if path not in self.digests:
            self.digests[path] = digest
            self.archive.writestr(path, data)
        return path
