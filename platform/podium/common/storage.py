import os
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """Writes are atomic and synced: a file is absent or complete, even after a crash or ENOSPC."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name  # names are digests, so a file of the same name has the same bytes

    def _save(self, name: str, content: File) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, prefix=".") as temporary_file:
            temporary_file.writelines(content.chunks())
            temporary_file.flush()
            os.fsync(temporary_file.fileno())
            try:
                path.hardlink_to(temporary_file.name)
            except FileExistsError:
                return name
        directory_descriptor = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(directory_descriptor)
        finally:
            os.close(directory_descriptor)
        return name
