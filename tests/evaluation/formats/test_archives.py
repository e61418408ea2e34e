import bz2
import gzip
import io
import lzma
import tarfile
import tracemalloc
import zipfile

import pytest

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.archives import extract_files, read_zip_members
from evaluation.formats.limits import MEGABYTE, FileLimits
from evaluation.formats.plain import read_lines


def build_zip(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def build_tar():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("run.txt"))
    return buffer.getvalue()


def test_nested_archives_are_extracted_and_os_metadata_is_skipped():
    members = {"a/": b"", "a/x.txt.gz": gzip.compress(b"x"), "a\\y.txt": b"y", "a/.DS_Store": b"?"}
    file = File("all.zip", build_zip(members | {"__MACOSX/a/._x.txt.gz": b"?"}))
    assert extract_files(file) == [File("a/x.txt", b"x"), File("a/y.txt", b"y")]


def test_read_zip_members_does_not_extract_nested_archives():
    members = {"train.gz": gzip.compress(b"x"), "runs.zip": build_zip({"a": b"a"})}
    assert {
        member.name: member.data for member in read_zip_members(File("bundle", build_zip(members)))
    } == members


def test_read_zip_members_enforces_limits_and_rejects_other_formats():
    with pytest.raises(InputError, match="unpacks to more"):
        read_zip_members(
            File("bundle", build_zip({"a": b"a" * 11})), limits=FileLimits(max_extracted_bytes=10)
        )
    with pytest.raises(InputError, match="not a zip"):
        read_zip_members(File("bundle", gzip.compress(b"x")))


def test_member_limit_counts_each_member_once_across_nesting_levels():
    inner = build_zip({"a": b"a", "b": b"b"})
    file = File("all.zip", build_zip({"inner.zip": inner}, zipfile.ZIP_STORED))
    assert len(extract_files(file, limits=FileLimits(max_members=3))) == 2
    with pytest.raises(InputError, match="limit of 2 files"):
        extract_files(file, limits=FileLimits(max_members=2))


@pytest.mark.parametrize("compress", [gzip.compress, lambda data: build_zip({"a": data})])
def test_decompression_bomb_is_rejected_with_bounded_memory(compress):
    file = File("bomb", compress(bytes(40 * MEGABYTE)))
    tracemalloc.start()
    with pytest.raises(InputError, match="unpacks to more than the limit of 2 MB"):
        extract_files(file, limits=FileLimits(max_extracted_bytes=2 * MEGABYTE))
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 10 * MEGABYTE


INVALID_UPLOADS = {
    "nested deeper than the limit of 2": gzip.compress(gzip.compress(gzip.compress(b"x"))),
    "more than the limit of 1000 files": build_zip({str(index): b"" for index in range(1001)}),
    "leads out of the archive": build_zip({"../x": b"x"}),
    "rare compression": build_zip({"x": b"x"}, zipfile.ZIP_BZIP2),
    "damaged or cut short": gzip.compress(b"some text")[:-4],
    "office document": build_zip({"[Content_Types].xml": b"", "xl/workbook.xml": b""}),
    "holds 2 files": build_zip({"a": b"a", "b": b"b"}),
    "a tar archive": build_tar(),
    "a bzip2 file": bz2.compress(b"some text"),
    "an xz file": lzma.compress(b"some text"),
    "line 2 is the first": "a\nb\0".encode("utf-16"),
    "limit of 1,000,000 lines": b"\n" * 1_000_001,
}


@pytest.mark.parametrize("message", INVALID_UPLOADS)
def test_error_message_names_the_cause(message):
    with pytest.raises(InputError, match=message):
        read_lines(File("upload", INVALID_UPLOADS[message]))


def test_file_over_the_size_limit_is_rejected():
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        extract_files(File("big", bytes(MEGABYTE + 1)), limits=FileLimits(max_file_bytes=MEGABYTE))
