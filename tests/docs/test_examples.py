"""Runs every Python example of the manual, with the files and variables that it refers to."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = {
    f"{page.name}-{number}": code
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(), re.S), 1)
}
INPUT_FILES = {"source.xml": "source.xml", "ref.xml": "ref.xml", "run.xml": "wmt.xml"}
COMBINATION_INPUTS = """
from tests.support.example import FAIR, GOOD, REFERENCE as dev_reference
dev_outputs = test_outputs = {"good": GOOD, "fair": FAIR}
"""
# By example: the code to run before it, and an expression that must be true after it.
CHECKS = {
    "combination.md-1": (COMBINATION_INPUTS, "len(combined) == 30 and all(combined)"),
    "extending.md-1": (
        "from evaluation import Scorer; from evaluation.metrics.translation import METRICS",
        "METRICS.update({'length-ratio': length_ratio}) is None and "
        "Scorer([['a b c d']], '', 'length-ratio').score(['a'])['length-ratio'].score == 0.25",
    ),
    "formats.md-1": ("", "len(cleaned.segments) == 12 and notes == []"),
    "phrase.md-1": (
        "",
        "alignment.links(0) == [(0, 0), (1, 1)] "
        "and alignment.lexicon(0.01)['flor'] == {'flower': 1}",
    ),
    "scoring.md-1": ("", "0 < first.score < 100 and alignment.edits == 3"),
}


def test_every_example_has_a_check():
    assert EXAMPLES.keys() == CHECKS.keys()


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs(name, tmp_path):
    for filename, fixture in INPUT_FILES.items():
        shutil.copy(ROOT / "tests" / "intake" / fixture, tmp_path / filename)
    setup, expression = CHECKS[name]
    program = f"import sys; sys.path.append({str(ROOT)!r})\n{setup}\n{EXAMPLES[name]}"
    command = [sys.executable, "-c", f"{program}\nprint(bool({expression}))"]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert process.stdout.splitlines()[-1:] == ["True"], process.stderr
