"""Measure the CPU time and memory that `podium score --source` uses to reject oversized uploads.

python benchmarks/intake_limits.py [--cap MEGABYTES]
"""

import argparse
import gzip
import io
import os
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from evaluation.formats.limits import MEGABYTE

XML_PREFIX = b'<dataset><doc id="d"><hyp>'
SGML_PREFIX = b'<tstset><doc docid="d">'


def build_zip(members: Iterable[bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for index, data in enumerate(members):
            archive.writestr(str(index), data)
    return buffer.getvalue()


def build_padded_gzip(prefix: bytes, unit: bytes, suffix: bytes = b"", size_mb: int = 127) -> bytes:
    """Return a gzip file of `prefix`, `size_mb` megabytes of `unit`, and `suffix`."""
    return gzip.compress(
        prefix + unit * (size_mb * MEGABYTE // len(unit)) + suffix, compresslevel=1
    )


def repeat_numbered(pattern: bytes, count: int) -> bytes:
    return b"".join(pattern % number for number in range(count))


UPLOADS: dict[str, Callable[[], bytes]] = {
    "a valid upload": lambda: b"Hola\n",
    "a file of 65 MB": lambda: b"a" * (65 * MEGABYTE),
    "gzip that unpacks to 10 GB": lambda: gzip.compress(bytes(10 * MEGABYTE)) * 1024,
    "zip that unpacks to 500 MB": lambda: build_zip([bytes(10 * MEGABYTE)] * 50),
    "zip of 100,000 files": lambda: build_zip([b""] * 100_000),
    "three nested archives": lambda: build_zip([build_zip([build_zip([b"a"])])]),
    "127 MB of line ends": lambda: build_padded_gzip(b"", b"\n"),
    "127 MB in one line, with an emoji": lambda: build_padded_gzip("😀".encode(), b"a"),
    "127 MB in 990,000 lines, each with an emoji": lambda: build_padded_gzip(
        b"", "😀".encode() + b"a" * 130 + b"\n"
    ),
    "XML with entities": lambda: b'<!DOCTYPE d [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><dataset/>',
    "XML nested 1,000,000 deep": lambda: XML_PREFIX + b"<p>" * 1_000_000,
    "XML with 127 MB of tags": lambda: build_padded_gzip(XML_PREFIX, b"<p/>"),
    "XML with 127 MB in a segment": lambda: build_padded_gzip(
        XML_PREFIX + '<seg id="1">😀'.encode(), b"&lt;"
    ),
    "XML with 1,000,000 attributes": lambda: (
        XML_PREFIX + b"<p %s/>" % repeat_numbered(b'a%d="" ', 1_000_000)
    ),
    "SGML with 1,000,000 attributes": lambda: (
        SGML_PREFIX + b"<seg %s/>" % repeat_numbered(b"a%d ", 1_000_000)
    ),
    "SGML with 31 MB in a segment": lambda: build_padded_gzip(
        SGML_PREFIX + b"<seg id=1>", b"&lt;", b"</seg>", 31
    ),
    "SGML with 1,500,000 segments": lambda: (
        SGML_PREFIX + repeat_numbered(b"<seg id=%d />", 1_500_000)
    ),
    "JSON nested 1,000,000 deep": lambda: b'{"doc_id":' + b"[" * 1_000_000,
    "JSON with 127 MB of paragraphs": lambda: build_padded_gzip(
        b"", b'{"doc_id":"d","hypothesis":"%s"}\n' % (b"\\n\\n" * 1000)
    ),
    "JSON with 127 MB of other fields": lambda: build_padded_gzip(
        b"", b'{"doc_id":"d","hypothesis":"","x":[%s0]}\n' % (b"[]," * 1_000_000)
    ),
}


def write_upload(name: str, path: Path) -> None:
    path.write_bytes(UPLOADS[name]())


def measure_upload(directory: Path, memory_limit: int) -> str:
    process = subprocess.Popen(
        [sys.executable, "-m", "podium", "score", "upload", "--source", "source", "--lang", "ca"],
        cwd=directory,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (memory_limit, memory_limit)),
    )
    assert process.stdout
    message = process.stdout.read().splitlines()[-1].removeprefix("podium: ")
    usage = os.wait4(process.pid, 0)[2]
    return f"{usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss / 1024:.0f} | {message[:80]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=int, default=1024, help="address space, in megabytes")
    memory_limit = parser.parse_args().cap * MEGABYTE
    print("| upload | CPU s | peak MB | message |\n|---|---|---|---|")
    # Build uploads in another process: a child's peak memory starts at its parent's.
    with tempfile.TemporaryDirectory() as directory_name, ProcessPoolExecutor(1) as builder:
        directory = Path(directory_name)
        (directory / "source").write_text("Hello\n")
        for upload in UPLOADS:
            builder.submit(write_upload, upload, directory / "upload").result()
            print(f"| {upload} | {measure_upload(directory, memory_limit)} |", flush=True)


if __name__ == "__main__":
    main()
