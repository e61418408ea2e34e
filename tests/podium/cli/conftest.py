import io

import pytest

from podium.cli import main


@pytest.fixture
def run_cli(monkeypatch, capsys):
    """A function that runs `command` with `text` as standard input, and returns `out` and `err`."""

    def run_command(command, text="", *, expected_status=0):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        actual_status = main(command.split())
        captured = capsys.readouterr()
        assert actual_status == expected_status, captured.err
        return captured

    return run_command
