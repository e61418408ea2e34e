"""`podium prepare`: each step as a command."""

import json
from pathlib import Path

import pytest

FILES = {
    "corpus.txt": "Dice «la casa» de l’home\nVeo la casa\n",
    "morphs.json": '{"format": 1, "Morphs": {"counts": {}}}',
    "blank.txt": "\n",
    "source.txt": "@ana mira #casa\n",
    "rules.toml": "split_hyphens = false\n[informal.rules]\nk = 'que'\n",
    "de.txt": "grund\nstück\n" * 9 + "grundstück\n" * 2,
    "en.txt": "reason\npiece\n" * 9 + "plot land\n" * 2,
    "a3.txt": "# Sentence pair (1)\nplot land\nNULL ({ }) grund ({ 2 }) stück ({ 1 })\n",
    "eu.txt": "".join(
        f"{stem} {stem}aren {stem}tik {stem}rako\n" for stem in ("etxe", "mendi", "kale", "herri")
    ),
}
LEXICON_COMMAND = "compounds --corpus de.txt --target en.txt --method"


@pytest.fixture(autouse=True)
def input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")


@pytest.mark.parametrize(
    ("step", "text", "expected"),
    [
        ("normalize", "«sí»…", '"sí"...'),
        ("denormalize --corpus corpus.txt", '"l\'au"', "«l’au»"),
        ("tokenize", "¿fer-ho?", "¿￭ fer ￭-￭ ho ￭?"),
        ("tokenize --recipe rules.toml", "¿fer-ho?", "¿￭ fer-ho ￭?"),
        ("detokenize", "¿￭ etxe ￭tik ￭?", "¿etxetik?"),
        ("truecase --corpus corpus.txt", "¡La casa!", "¡la casa!"),
        ("recase", "¡la casa!", "¡La casa!"),
        ("informal --lang es", "¿q?", "¿que?"),
        ("informal --lang eu --recipe rules.toml", "¿￭ k ￭?", "¿￭ que ￭?"),
        ("mask", "@ana mira #casa", "Xqaqx mira Xqbqx"),
        ("unmask --source source.txt", "Xqbqx, Xqaqx", "#casa, @ana"),
        ("morfessor --corpus eu.txt", "Etxetik", "Etxe ￭tik"),
        ("morfessor --corpus eu.txt --plus", "Etxetik tiks", "Etxe ￭tik tiks"),
        ("compounds --corpus de.txt", "grundstück", "grund stück"),
        (f"{LEXICON_COMMAND} lexicon", "grundstück", "grundstück"),
        (f"{LEXICON_COMMAND} lexicon --a3 a3.txt", "grundstück", "grund stück"),
    ],
)
def test_a_step_filters_text(run_cli, step, text, expected):
    assert run_cli(f"prepare {step}", f"\ufeff{text}\r\n").out == f"{expected}\n"


@pytest.mark.parametrize(
    ("step", "corpus", "text"),
    [
        ("truecase", "corpus", "La"),
        ("morfessor", "eu", "etxetik"),
        ("compounds", "de", "grundstück"),
    ],
)
def test_saved_model_reproduces_the_output(run_cli, step, corpus, text):
    expected = run_cli(f"prepare {step} --corpus {corpus}.txt --save model.json", text).out
    assert run_cli(f"prepare {step} --model model.json", text).out == expected != f"{text}\n"


def test_select_writes_aligned_pairs(run_cli):
    Path("cover.txt").write_text("Grundstück!", "utf-8")
    run_cli("prepare select --train de.txt en.txt --cover cover.txt --share 0.1 --out s t")
    assert Path("s").read_text("utf-8") == "grundstück\n" * 2
    assert Path("t").read_text("utf-8") == "plot land\n" * 2


def test_report_is_printed_as_a_table_or_as_json(run_cli):
    command = "prepare report --direction de-en --train de.txt en.txt --dev de.txt en.txt"
    assert run_cli(command).out.splitlines()[2].split()[:5] == [
        "raw",
        "source",
        "20",
        "3",
        "0.00",
    ]
    rows = json.loads(run_cli(f"{command} --json").out)
    assert [row["after"] for row in rows[::2]] == ["raw", "normalize", "tokenize", "truecase"]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("informal --lang eu", "no rules for 'eu'"),
        ("unmask --source corpus.txt", "1 lines and the source 2"),
        ("compounds --method lexicon", "add --target"),
        ("compounds --a3 a3.txt", "need --method"),
        ("truecase --model corpus.txt", "corpus.txt is missing or damaged"),
        ("truecase --model morphs.json", "morphs.json is not a model of this step"),
        ("truecase --model x --corpus corpus.txt", "--model reads a saved model"),
        ("select --train de.txt en.txt --cover de.txt --out de.txt t", "would overwrite de.txt"),
        ("select --train de.txt en.txt --cover blank.txt --out s t", "no text for the selection"),
        ("select --train de.txt en.txt --cover de.txt --out t t", "would overwrite t"),
    ],
)
def test_invalid_arguments_are_reported(run_cli, step, message):
    assert message in run_cli(f"prepare {step}", "text", expected_status=1).err
