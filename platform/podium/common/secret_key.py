import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile


def load_or_create_secret_key(path: Path) -> str:
    """Read the key at `path`. If there is none, create it with mode 0600."""
    if not path.exists():
        with NamedTemporaryFile("w", dir=path.parent) as temporary_file:
            temporary_file.write(secrets.token_urlsafe(50))
            temporary_file.flush()
            # Linking never overwrites, so concurrent processes read the same key.
            with suppress(FileExistsError):
                path.hardlink_to(temporary_file.name)
    return path.read_text()
