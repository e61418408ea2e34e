import gzip

import pytest

from evaluation.baselines.parallel import read_parallel_text
from evaluation.corpus import File
from evaluation.errors import InputError


def read_contents(*contents):
    return read_parallel_text([File(f"file{index}", data) for index, data in enumerate(contents)])


@pytest.mark.parametrize(
    "target",
    [
        b"x\ny",
        b"\xef\xbb\xbfx\r\ny\r\n\r\n",
        "x\ny\n".encode("utf-16"),
        gzip.compress(b"x\ny\n", mtime=0),
    ],
)
def test_encodings_line_endings_and_gzip_are_accepted(target):
    assert read_contents(b"a\nb\n\n", target) == (["a", "b"], ["x", "y"])


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ([b"a\nb\n", b"x\n"], "file0 has 2 lines and file1 has 1"),
        ([b"a\n"], "two files"),
        ([b"\n", b"\n"], "no parallel text"),
    ],
)
def test_invalid_corpus_raises_input_error(contents, message):
    with pytest.raises(InputError, match=message):
        read_contents(*contents)
