"""Restoring a backup into the schema of its release, and then migrating forward."""

import json
import re
import zlib
from itertools import islice
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from evaluation.errors import InputError
from podium.accounts.models import User
from podium.backups.layout import FORMAT_VERSION, MANIFEST_FILENAME, map_table_models
from podium.campaigns.models import Campaign
from podium.common import files


def restore_backup(path: Path) -> None:
    try:
        with ZipFile(path) as archive:
            migrations = _read_migrations(json.loads(archive.read(MANIFEST_FILENAME)))
            _clear_unused_site()
            _restore_files(archive)
            _restore_tables(archive, migrations)
    except (BadZipFile, KeyError, zlib.error, json.JSONDecodeError) as error:
        raise InputError(f"{path.name} is not a whole Podium backup.") from error
    call_command("migrate", verbosity=0)


def _read_migrations(manifest: dict[str, Any]) -> list[tuple[str, str]]:
    migrations = [(app, name) for app, name in manifest["migrations"]]
    if manifest["format"] > FORMAT_VERSION or not MigrationLoader(None).graph.nodes.keys() >= {
        *migrations
    }:
        raise InputError(
            f"This backup is from a newer Podium ({manifest['release']}). Upgrade first."
        )
    return migrations


def _clear_unused_site() -> None:
    """Drop the tables of a migrated, empty site, whose schema may be newer than the backup's."""
    tables = connection.introspection.django_table_names(only_existing=True)
    if any(
        model._meta.db_table in tables and model._base_manager.exists()
        for model in (User, Campaign)
    ):
        raise InputError("This site already has users or campaigns. Restore into an empty one.")
    with connection.schema_editor() as editor:
        for table in [*tables, "django_migrations"] if tables else []:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _restore_files(archive: ZipFile) -> None:
    for name in archive.namelist():
        if re.fullmatch(f"{files.FILES_DIRECTORY}/[0-9a-f]{{64}}", name):
            default_storage.save(name, ContentFile(archive.read(name)))


def _restore_tables(archive: ZipFile, migrations: list[tuple[str, str]]) -> None:
    executor = MigrationExecutor(connection)
    # Target only each app's latest migration: an earlier target would migrate backwards.
    graph = executor.loader.graph
    superseded = {
        parent.key
        for key in migrations
        for parent in graph.node_map[key].parents
        if parent[0] == key[0]
    }
    executor.migrate([key for key in migrations if key not in superseded])
    tables = map_table_models(executor.loader.project_state(migrations).apps)
    # Foreign keys are checked at the commit, so the tables' order does not matter.
    with transaction.atomic(), connection.cursor() as cursor:
        # Release 0.1.0's index on lower(name) rejects, in PostgreSQL, names that SQLite accepted.
        cursor.execute("DROP INDEX IF EXISTS team_names_differ")
        for name, model in tables.items():
            _insert_rows(model, archive.open(name))
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


def _insert_rows(model: type[Model], lines: IO[bytes]) -> None:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    for field in fields.values():
        vars(field).update(auto_now=False, auto_now_add=False)  # preserve the stored timestamps
    rows = (
        model(**{key: fields[key].to_python(value) for key, value in json.loads(line).items()})
        for line in lines
    )
    while batch := list(islice(rows, 100)):
        model._base_manager.bulk_create(batch)
