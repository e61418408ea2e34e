"""Model files written by Podium 0.1.0 load and give the same output."""

import subprocess
import sys
from zipfile import ZipFile

import pytest

from evaluation.corpus import File
from evaluation.kinds import get_baseline
from tests.support.released import RELEASED_DIRECTORY

ARCHIVE = RELEASED_DIRECTORY / "models.zip"
SYSTEMS = ["phrase", "supervised", "morfessor", "morfessor-semi", "morfessor+", "compounds"]
# The output of `podium prepare STEP --save` in 0.1.0. Never edit it.
STEP_FILES = {
    "truecase": (
        '{"format": 1, "Truecaser": {"forms": {"la": ["la"], "casa": ["casa"], "de": ["de"], '
        '"maría": ["María"], "etc": ["etc"], "y": ["y"], "más": ["más"], "veo": ["Veo"]}, '
        '"abbreviations": ["etc"]}}'
    ),
    "morfessor": (
        '{"format": 1, "Morphs": {"counts": {"aren": 4, "etxe": 4, "herri": 4, "kale": 4, '
        '"mendi": 4, "rako": 4, "tik": 4}}}'
    ),
    "compounds": (
        '{"format": 1, "Splitter": {"counts": {"grund": 9, "stück": 9, "preis": 9, '
        '"grundstück": 2}, "is_noun": {}, "fillers": ["s", "es", "n"], "min_part": 3, '
        '"choices": {"grundstück": ["grundstück"]}}}'
    ),
}


def run_podium(*arguments, stdin):
    command = [sys.executable, "-m", "podium", *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("system", [*SYSTEMS, "svr", "mean"])
def test_released_model_gives_the_same_output(system, tmp_path):
    ZipFile(ARCHIVE).extractall(tmp_path)
    directory = tmp_path / system
    source = (directory / "input.txt").read_bytes()
    output = run_podium("baseline", "run", "--model", directory / "model", stdin=source)
    assert output == (directory / "expected.txt").read_text() != ""


@pytest.mark.parametrize(
    ("step", "text", "expected"),
    [
        ("truecase", "La casa. María, etc. La", "la casa. María, etc. la"),
        ("morfessor", "Etxetik", "Etxe ￭tik"),
        ("compounds", "grundstück stückpreis", "grundstück stück preis"),
    ],
)
def test_released_step_file_gives_the_same_output(step, text, expected, tmp_path):
    path = tmp_path / "model.json"
    path.write_text(STEP_FILES[step], "utf-8")
    assert run_podium("prepare", step, "--model", path, stdin=text.encode()) == f"{expected}\n"


def test_released_command_model_gives_the_same_output(tmp_path):
    (tmp_path / "command.json").write_text('{"command":["tr","a-z","A-Z"],"time_limit":3600.0}')
    system = get_baseline("translation", "command").load_system()
    assert system.run(tmp_path, File("source", b"hola\n")).data == b"HOLA\n"
