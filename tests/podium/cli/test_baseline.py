"""`podium baseline`, from files to translations."""

import gzip
import json
import signal
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

NOUNS = {"perro": "gos", "gato": "gat", "niño": "nen", "pájaro": "ocell", "caballo": "cavall"}
VERBS = {"come": "menja", "duerme": "dorm", "quiere": "vol", "mira": "guaita"}
PAIRS = [
    (
        f"Un {subject} {verb} con un {companion}.",
        f"Un {NOUNS[subject]} {VERBS[verb]} amb un {NOUNS[companion]}.",
    )
    for subject, verb, companion in product(NOUNS, VERBS, NOUNS)
]
TRAINING_OPTIONS = (
    "--direction es-ca --train train.es.gz train.ca.gz --dev dev.es dev.ca --model model"
)


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for side_index, lang in enumerate(("es", "ca")):
        train, dev = (
            "\n".join(
                pair[side_index]
                for index, pair in enumerate(PAIRS[1:])
                if (index % 11 == 5) == is_dev
            )
            for is_dev in (False, True)
        )
        Path(f"train.{lang}.gz").write_bytes(gzip.compress(train.encode()))
        Path(f"dev.{lang}").write_text(dev, "utf-8")


@pytest.mark.parametrize("system", ["phrase", "phrase+morfessor"])
def test_a_trained_system_translates_new_text(run_cli, system):
    captured = run_cli(f"baseline train {system} {TRAINING_OPTIONS}")
    assert captured.err.endswith("[100%] done\n")
    assert "Warning" not in captured.err
    assert ("Morfessor" in captured.err) == (system == "phrase+morfessor")
    source = f"{PAIRS[0][0]}\r\n\r\n@perro #gato https://example.org/perro 3,5\r\n"
    output = run_cli("baseline run --model model", source).out
    assert output == f"{PAIRS[0][1]}\n\n@perro #gato https://example.org/perro 3,5\n"
    assert {path.suffix for path in Path("model").rglob("*.*")} == {".json", ".npy"}


def test_every_step_works_in_one_recipe(run_cli):
    Path("recipe.toml").write_text(
        "informal.rules.cn = 'con'\ncompounds.method = 'second-lexicon'\n"
        "morfessor.plus = true\nselection.share = 0.8\n"
    )
    run_cli(f"baseline train phrase {TRAINING_OPTIONS} --recipe recipe.toml")
    output = run_cli("baseline run --model model", "Un gato come cn un perro.").out
    assert output == "Un gat menja amb un gos.\n"
    assert json.loads(Path("model/manifest.json").read_text())["recipe"]["morfessor"]["plus"]


def test_selection_can_cover_the_source_to_be_translated(run_cli):
    source, target = PAIRS[-1]
    Path("source.txt").write_text(source, "utf-8")
    Path("recipe.toml").write_text("selection.share = 0.001")
    command = f"baseline train phrase {TRAINING_OPTIONS} --cover source.txt"
    assert "needs a recipe with [selection]" in run_cli(command, expected_status=1).err
    run_cli(f"{command} --recipe recipe.toml")
    assert run_cli("baseline run --model model", source).out == f"{target}\n"


@pytest.mark.parametrize(
    ("options", "warning"),
    [("", "there is no dev set"), ("--dev dev.es dev.ca", "9 of 9 dev lines are in the training")],
)
def test_missing_or_overlapping_dev_set_causes_a_warning(run_cli, options, warning):
    command = f"baseline train phrase --direction es-ca --train dev.es dev.ca --model m {options}"
    assert f"Warning: {warning}" in run_cli(command).err


def test_external_program_requires_the_command_system(run_cli):
    Path("recipe.toml").write_text("command = ['tr', 'a-z', 'A-Z']")
    options = "--direction es-ca --recipe recipe.toml --model model"
    assert "operator" in run_cli(f"baseline train copy {options}", expected_status=1).err
    run_cli(f"baseline train command {options}")
    assert run_cli("baseline run --model model --allow-command", "hola").out == "HOLA\n"


def test_cancelling_a_run_stops_its_program(run_cli):
    Path("recipe.toml").write_text("command = ['sh', '-c', 'echo started >&2; sleep 600']")
    run_cli("baseline train command --direction es-ca --recipe recipe.toml --model model")
    command = [
        sys.executable,
        "-m",
        "podium",
        "baseline",
        "run",
        "--model=model",
        "--allow-command",
    ]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr.readline() == b"started\n"
        process.terminate()
        process.communicate(timeout=60)  # the pipe closes only once `sleep` has exited too
    assert process.returncode == 128 + signal.SIGTERM
