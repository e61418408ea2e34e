"""Run every row of cases.tsv through `podium score`."""

import csv
import json
from pathlib import Path

import pytest

from podium.cli import main

CASES_DIRECTORY = Path(__file__).parent
CASES = list(
    csv.DictReader((CASES_DIRECTORY / "cases.tsv").read_text().splitlines(), delimiter="\t")
)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_upload_has_the_expected_outcome(case, capsys, monkeypatch):
    monkeypatch.chdir(CASES_DIRECTORY)
    exit_code = main(["score", case["file"], *case["arguments"].split(), "--json"])
    captured = capsys.readouterr()
    if case["outcome"] == "refused":
        assert exit_code == 1
        assert case["expected"] in captured.err.replace(case["file"], "")
        return
    assert exit_code == 0, captured.err
    [row] = json.loads(captured.out)
    if case["outcome"] == "note":
        assert any(case["expected"] in note for note in row["notes"])
    else:
        actual = " ".join(f"{name}={score:.4f}" for name, score in row["scores"].items())
        assert (actual, row["notes"]) == (case["expected"], [])
