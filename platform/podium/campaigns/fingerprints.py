"""Fingerprints of stored text, cached by content so that the exposure check reads no file twice."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

import numpy as np

from evaluation.corpus import File, Source
from evaluation.exposure.fingerprints import VERSION, Hashes, ReferenceFingerprint, build_index
from evaluation.formats.plain import write_lines
from evaluation.kinds import get_kind
from podium.common import arrays, files


def load_file_index(
    kind_name: str, direction: str, digests: Sequence[str], names: Sequence[str] = ()
) -> Hashes:
    """`names` appear in the error message if a file cannot be read."""

    def load_files() -> list[File]:
        named_digests = zip(names or digests, digests, strict=True)
        return [File(name, files.load_bytes(digest)) for name, digest in named_digests]

    return _load_index(kind_name, direction, list(digests), load_files)


def load_text_index(kind_name: str, text: str) -> Hashes:
    data = write_lines(text.splitlines()).replace(b"\0", b"")
    return _load_index(kind_name, "und", [text], lambda: [File("text", data)])


def load_source_index(kind_name: str, direction: str, source_sha256: str) -> Hashes:
    def load_files() -> list[File]:
        source = Source(**files.load_json(source_sha256))
        labels = write_lines(dict.fromkeys([source.set_id, *source.documents, *source.domains]))
        return [get_kind(kind_name).write_source(source, "text"), File("documents", labels)]

    return _load_index(kind_name, direction, ["source", source_sha256], load_files)


def load_reference_index(
    kind_name: str, direction: str, source_sha256: str, references_sha256: str, name: str
) -> Hashes:
    def load_files() -> list[File]:
        kind, source = get_kind(kind_name), Source(**files.load_json(source_sha256))
        reference = files.load_json(references_sha256)[name]
        return [kind.write_source(source, "text"), kind.write_output(reference, source)]

    return _load_index(kind_name, direction, [source_sha256, references_sha256, name], load_files)


def load_reference_fingerprint(
    kind_name: str, source_sha256: str, references_sha256: str, name: str
) -> ReferenceFingerprint:
    def compute_fingerprint() -> bytes:
        source = Source(**files.load_json(source_sha256))
        secrets = get_kind(kind_name).list_secrets(files.load_json(references_sha256)[name], source)
        return arrays.pack_arrays(vars(ReferenceFingerprint.from_secrets(secrets)))

    key = ["reference", VERSION, kind_name, source_sha256, references_sha256, name]
    return ReferenceFingerprint(
        **arrays.unpack_arrays(files.load_or_compute(key, compute_fingerprint))
    )


def cache_test_set(kind_name: str, source: Source, references: dict[str, list[str]]) -> None:
    """Call it before a transaction, which then holds its locks only for the comparison."""
    source_sha256, references_sha256 = (
        files.store_json(asdict(source)),
        files.store_json(references),
    )
    load_source_index(kind_name, source.direction, source_sha256)
    for name in references:
        load_reference_fingerprint(kind_name, source_sha256, references_sha256, name)


def _load_index(
    kind_name: str, direction: str, content_key: list[str], load_files: Callable[[], list[File]]
) -> Hashes:
    def compute_index() -> bytes:
        return build_index(get_kind(kind_name).extract_keys(load_files(), direction)).tobytes()

    key = ["index", VERSION, kind_name, direction, content_key]
    return np.frombuffer(files.load_or_compute(key, compute_index), "<u8")
