"""Copying a running site into one archive."""

import base64
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader

from evaluation.errors import InputError
from podium.backups.layout import FORMAT_VERSION, MANIFEST_FILENAME, map_table_models
from podium.common import files


def write_backup(path: Path) -> None:
    """Write the archive to `path` atomically, with mode 0600."""
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.") as temporary_file:
        with ZipFile(temporary_file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            with _open_snapshot():
                _write_tables(archive)
            # Files are immutable and stored before their rows, so no referenced file is missed.
            _write_files(archive)
        temporary_file.flush()
        link_path = Path(f"{temporary_file.name}.done")
        link_path.hardlink_to(temporary_file.name)
        link_path.replace(path)


@contextmanager
def _open_snapshot() -> Iterator[None]:
    """Open a transaction that reads a consistent snapshot and blocks no writer."""
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        vars(connection)["transaction_mode"] = "DEFERRED"
    with transaction.atomic():
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


def _write_tables(archive: ZipFile) -> None:
    loader = MigrationLoader(connection)
    applied = sorted(key for key in loader.applied_migrations if key in loader.graph.nodes)
    if not applied:
        raise InputError("There is no site here. Check PODIUM_DATA and DATABASE_URL.")
    manifest = {"format": FORMAT_VERSION, "release": version("podium"), "migrations": applied}
    archive.writestr(MANIFEST_FILENAME, json.dumps(manifest))
    # The models as the database has them, which may be older than this release's.
    for name, model in map_table_models(loader.project_state(applied).apps).items():
        with archive.open(name, "w", force_zip64=True) as member:
            for row in model._base_manager.order_by("pk").values().iterator(100):
                member.write(json.dumps(row, default=_serialize_value).encode() + b"\n")


def _serialize_value(value: datetime | bytes | memoryview) -> str:
    """Return `value` in the form that its field's `to_python` parses."""
    return value.isoformat() if isinstance(value, datetime) else base64.b64encode(value).decode()


def _write_files(archive: ZipFile) -> None:
    names: list[str] = []
    with suppress(FileNotFoundError):  # a site without a campaign has no files yet
        names = default_storage.listdir(files.FILES_DIRECTORY)[1]
    for path in (f"{files.FILES_DIRECTORY}/{name}" for name in names if not name.startswith(".")):
        with (
            default_storage.open(path) as source,
            archive.open(path, "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(source, member)
