"""`podium combine`, from input directories to standard output."""

import gzip
from pathlib import Path

import pytest

from podium.cli import main

REFERENCE = [
    f"On day {n}, the old ferry left the harbour before the storm came." for n in range(30)
]
ERRORS = {"a.txt": ("day", "date"), "b.txt": ("left", "quit"), "c.txt": ("storm", "gale")}
TEXT = "\n".join(REFERENCE) + "\n"
TUNING_OPTIONS = "--test test --dev dev --dev-ref dev/ref.txt"


@pytest.fixture(autouse=True)
def input_directories(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for directory in map(Path, ("dev", "test")):
        directory.mkdir()
        for name, error in ERRORS.items():
            (directory / name).write_text(TEXT.replace(*error))
    Path("dev/ref.txt").write_text(TEXT)


def run_combine(options):
    return main(["combine", "--lang", "en", *options.split()])


@pytest.mark.parametrize("options", [TUNING_OPTIONS, "--test test"])
def test_each_systems_error_is_outvoted(capsys, options):
    assert run_combine(options) == 0
    assert capsys.readouterr().out == TEXT


def test_selection_prints_whole_outputs_and_the_dev_score(capsys):
    assert run_combine(f"{TUNING_OPTIONS} --method mbr") == 0
    captured = capsys.readouterr()
    assert captured.out in [TEXT.replace(*error) for error in ERRORS.values()]
    assert "Dev BLEU: mbr" in captured.err


def test_utf16_gzip_bom_and_hidden_files_are_handled(capsys):
    utf16_path, gzip_path, bom_path = (Path("test", name) for name in ERRORS)
    utf16_path.write_bytes(utf16_path.read_text().replace("\n", "\r\n").encode("utf-16"))
    gzip_path.write_bytes(gzip.compress(gzip_path.read_bytes()))
    bom_path.write_text(bom_path.read_text() + "\n\n", "utf-8-sig")
    Path("test/.DS_Store").write_bytes(b"\0")
    assert run_combine(TUNING_OPTIONS) == 0
    assert capsys.readouterr().out == TEXT


@pytest.mark.parametrize(
    ("path", "text", "options", "message"),
    [
        (
            "test/d.txt",
            TEXT,
            TUNING_OPTIONS,
            "d.txt is among the test outputs but not the dev outputs",
        ),
        ("test/b.txt", "One line.", TUNING_OPTIONS, "b.txt has 1 segments, but a.txt has 30"),
        ("test/b.txt", TEXT, "--test test --dev dev", "give both --dev and --dev-ref"),
        (
            "test/b.txt",
            '<tstset><doc docid="1"><seg id="1">A</seg></doc></tstset>',
            TUNING_OPTIONS,
            "SGML",
        ),
    ],
)
def test_invalid_input_prints_an_error_and_no_output(capsys, path, text, options, message):
    Path(path).write_text(text)
    assert run_combine(options) == 1
    captured = capsys.readouterr()
    assert message in captured.err
    assert not captured.out
