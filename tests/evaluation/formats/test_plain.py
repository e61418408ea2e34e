import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats import decoding
from evaluation.formats.plain import read_lines


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.text("aé中😀\u2028\x0c\u0a0a ", max_size=5)),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(1, 9),
)
def test_lines_are_independent_of_block_boundaries(lines, line_ending, encoding, block_size):
    data = "".join(line + line_ending for line in lines).encode(encoding)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "_BLOCK_BYTES", block_size)
        assert read_lines(File("upload", data)) == lines


@pytest.mark.parametrize("invalid_bytes", [b"\xe9\n", b"\0\n", b"\xe4\xb8"])
def test_invalid_byte_in_a_later_block_is_reported_with_its_line_number(invalid_bytes):
    with pytest.raises(InputError, match="line 50001 is the first"):
        read_lines(File("upload", "中文\n".encode() * 50_000 + invalid_bytes))


def test_line_over_the_length_limit_is_rejected():
    with pytest.raises(InputError, match="Line 2 of upload is longer than the limit"):
        read_lines(File("upload", b"a\n" + b"a" * 5_000_000))
