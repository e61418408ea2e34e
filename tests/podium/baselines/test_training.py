import io
import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from podium.baselines.availability import cancel_baseline
from podium.baselines.command_runner import CommandRunner
from podium.baselines.models import TrainedModel
from podium.jobs.runner import run_next_job
from tests.support.clients import attach_file, drain_jobs, read_body
from tests.support.example import GOOD, REFERENCE, SOURCE, read_demo_lines


@pytest.fixture
def run_baseline(organizer, test_set):
    def run_baseline(system, recipe=""):
        organizer.post_form(
            f"manage/test-sets/{test_set.pk}/baselines/", systems=system, recipe=recipe
        )
        drain_jobs()
        return test_set.baselines.last()

    return run_baseline


def add_parallel_dataset(organizer, role, source=(), target=(), **fields):
    organizer.post_form(
        "manage/datasets/new/",
        name=role,
        direction="es-ca",
        role=role,
        first=attach_file([*read_demo_lines(f"{role}.es.txt"), *source], "text.es"),
        second=attach_file([*read_demo_lines(f"{role}.ca.txt"), *target], "text.ca"),
        **fields,
    )


def test_a_trained_baseline_is_ranked_cached_and_reproducible(
    run_baseline, organizer, owner, tmp_path
):
    add_parallel_dataset(organizer, "train", SOURCE[:2], REFERENCE[:2])
    add_parallel_dataset(organizer, "dev")
    trained, _ = run_baseline("phrase"), run_baseline("copy")
    assert [row["system"] for row in owner.get_rows()] == ["phrase", "copy"], trained.log
    assert "2 of its 30 source segments" in trained.warning
    assert "trained earlier" in run_baseline("phrase").log
    assert TrainedModel.objects.count() == 2

    ZipFile(io.BytesIO(owner.get(f"baselines/{trained.pk}").content)).extractall(tmp_path)
    (tmp_path / "data").mkdir()
    for url in (url for dataset in owner.get("datasets").json() for url in dataset["urls"]):
        response = owner.api.get(url)
        (tmp_path / "data" / response["Content-Disposition"].split('"')[1]).write_bytes(
            response.content
        )
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        ["sh", "reproduce.sh"], cwd=tmp_path, env=os.environ | {"PATH": search_path}, check=True
    )
    assert (tmp_path / "output.txt").read_text() == (tmp_path / "published-output.txt").read_text()

    combination = run_baseline(
        "combined-baselines"
    )  # `copy` is not combinable, which leaves `phrase`
    assert combination.state == "failed"
    assert combination.log == "A combination needs the outputs of at least two systems.\n"


@pytest.mark.parametrize("has_dev_data", [False, True])
def test_a_combination_of_baselines_reaches_the_board(
    run_baseline, organizer, owner, settings, has_dev_data
):
    # Each system corrupts different words, so an untuned majority vote restores the input.
    settings.COMMAND_BASELINES = {
        f"without-{word}": {"command": ["sed", f"s/ {word} / zzz /g"]}
        for word in ("de", "la", "el")
    }
    if has_dev_data:
        add_parallel_dataset(organizer, "dev")
    outputs = [
        run_baseline(system).submission.load_segments() for system in settings.COMMAND_BASELINES
    ]
    assert SOURCE not in outputs

    combination = run_baseline("combined-baselines")
    assert combination.state == "done", combination.log
    assert ("--dev-ref" in combination.commands[-1]) == has_dev_data
    if has_dev_data:  # tuning may select a single system
        assert "Dev BLEU" in combination.log
    else:
        assert combination.submission.load_segments() == SOURCE
    rows = {row["system"]: row for row in owner.get_rows()}
    assert rows.keys() == {*settings.COMMAND_BASELINES, "combined-baselines"}
    row = rows["combined-baselines"]
    assert (row["id"], row["baseline"], row["track"]) == (combination.submission.pk, True, "main")


def test_selection_covers_the_test_source(run_baseline, organizer):
    add_parallel_dataset(organizer, "train")
    baseline = run_baseline("phrase", "[selection]")
    assert baseline.state == "done", baseline.log
    assert "--cover source.txt" in baseline.commands[0]


def test_a_baseline_is_never_trained_on_the_test_references(run_baseline, organizer):
    add_parallel_dataset(organizer, "train", SOURCE, REFERENCE, shares_references=True)
    baseline = run_baseline("phrase")
    assert (baseline.state, "must not see" in baseline.log) == ("failed", True)


def test_scoring_does_not_wait_for_a_baseline(organizer, owner, test_set):
    organizer.post_form(f"manage/test-sets/{test_set.pk}/baselines/", systems="copy")
    owner.upload(GOOD)
    while run_next_job("scoring"):
        pass
    assert (len(owner.get_rows()), test_set.baselines.get().state) == (1, "queued")


def test_only_the_operator_defines_a_command(run_baseline, organizer, test_set, settings):
    page = organizer.post_form(
        f"manage/test-sets/{test_set.pk}/baselines/", systems="command", recipe='command = ["id"]'
    )
    assert "valid choice" in read_body(page)
    settings.COMMAND_BASELINES = {"uppercase": {"command": ["tr", "a-z", "A-Z"]}}
    baseline = run_baseline("uppercase")
    assert baseline.state == "done", baseline.log
    assert baseline.submission.load_segments()[0].startswith("EL AYUNTAMIENTO")


def test_a_running_baseline_can_be_cancelled(
    run_baseline, organizer, test_set, settings, monkeypatch
):
    settings.COMMAND_BASELINES = {"slow": {"command": ["sleep", "600"]}}
    report_progress = CommandRunner._report_progress

    def cancel_and_report(runner):
        if (runner.directory / "output.txt").exists():
            cancel_baseline(baseline=test_set.baselines.get(), by=organizer.user)
        report_progress(runner)

    monkeypatch.setattr(CommandRunner, "_report_progress", cancel_and_report)
    baseline = run_baseline("slow")
    assert (baseline.state, baseline.submission) == ("cancelled", None)
