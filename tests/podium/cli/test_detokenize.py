import io

import pytest

from podium.cli import main


@pytest.fixture
def run_detokenize(monkeypatch, capsys):
    def run_command(data):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return main(["detokenize", "--lang", "ca"]), *capsys.readouterr()

    return run_command


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_are_detokenized_and_blank_lines_are_preserved(run_detokenize, encoding):
    data = "L&apos; esc@@ ola\r\n\r\n▁col ▁· ▁lecció".encode(encoding)
    assert run_detokenize(data) == (0, "L'escola\n\ncol·lecció\n", "")


@pytest.mark.parametrize("text", ["", "Sí, un 10 % ( o més ), ara.\nVa dir &quot;no&quot;.\n"])
def test_plain_text_is_unchanged(run_detokenize, text):
    assert run_detokenize(text.encode()) == (0, text, "")


def test_invalid_byte_is_rejected_with_its_line_number(run_detokenize):
    exit_code, stdout, stderr = run_detokenize(b"a\n\xe9\n")
    assert (exit_code, stdout) == (1, "")
    assert "line 2" in stderr
