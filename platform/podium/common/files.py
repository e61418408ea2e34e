"""Stored files, named by their SHA-256. They are immutable and have no public URL."""

import errno
import hashlib
import io
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from evaluation.corpus import File

FILES_DIRECTORY = "files"
CACHE_DIRECTORY = "cache"


def compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@contextmanager
def _translate_storage_errors() -> Iterator[None]:
    """S3's errors are not `OSError`, which requests and jobs treat as transient."""
    try:
        yield
    except OSError:
        raise
    except Exception as error:
        raise OSError(errno.EIO, f"File storage is unavailable ({type(error).__name__})") from error


@_translate_storage_errors()
def _write_if_absent(path: str, data: bytes) -> None:
    if not default_storage.exists(path):
        default_storage.save(path, ContentFile(data))


@_translate_storage_errors()
def _read_file(path: str) -> bytes:
    with default_storage.open(path) as file:
        return file.read()


def store_bytes(data: bytes) -> str:
    digest = compute_digest(data)
    _write_if_absent(f"{FILES_DIRECTORY}/{digest}", data)
    return digest


def load_bytes(digest: str) -> bytes:
    return _read_file(f"{FILES_DIRECTORY}/{digest}")


def load_or_compute(key: object, compute: Callable[[], bytes]) -> bytes:
    """Cache derived data under a JSON-serializable `key`. Backups exclude the cache."""
    path = f"{CACHE_DIRECTORY}/{compute_digest(encode_json(key))}"
    try:
        return _read_file(path)
    except FileNotFoundError:
        _write_if_absent(path, data := compute())
        return data


def encode_json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def store_json(value: Any) -> str:
    return store_bytes(encode_json(value))


def load_json(digest: str) -> Any:
    return json.loads(load_bytes(digest))


def create_zip(name: str, members: list[File]) -> File:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for member in members:
            archive.writestr(member.name, member.data)
    return File(name, buffer.getvalue())
