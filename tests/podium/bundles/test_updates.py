"""An import applies only what changed in the file, and never undoes work silently."""

import io
from zipfile import ZipFile

import pytest

from podium.campaigns.models import Campaign, Phase
from podium.cli import main
from podium.submissions.models import Submission
from tests.support import example
from tests.support.clients import attach_file, drain_jobs
from tests.support.example import CORRECTED, FAIR, GOOD, REFERENCE, read_demo_lines
from tests.support.organizing import (
    add_dataset,
    edit_phase,
    get_text,
    import_example,
    post_bundle,
)

TRACKS = '[[tracks]]\nname = "main"\n[[tracks]]\nname = "open"\n'
DATASET_FILES = {
    "train.txt": read_demo_lines("train.ca.txt"),
    "dev.txt": read_demo_lines("dev.ca.txt"),
}


def format_dataset_table(role="train", file="train.txt"):
    return (
        f'[[datasets]]\nname = "data"\ndirection = "es-ca"\nrole = "{role}"\nfiles = ["{file}"]\n'
    )


def get_bleu(user_client):
    drain_jobs()
    return round(user_client.get_rows()[0]["scores"]["bleu"], 2)


@pytest.fixture
def corrected_reference(organizer, owner, test_set):
    owner.submit(GOOD)
    assert get_bleu(owner) == 58.62
    organizer.post_form(
        f"manage/test-sets/{test_set.pk}/", file=attach_file(CORRECTED), change="ca"
    )
    assert get_bleu(owner) == 60.34


def test_an_unchanged_file_keeps_a_reference_that_the_console_replaced(
    organizer, corrected_reference
):
    assert import_example(organizer).json()["summary"] == "Nothing changed."
    assert get_bleu(organizer) == 60.34


def test_a_reference_changed_on_both_sides_is_a_conflict_until_overwritten(
    organizer, corrected_reference
):
    edited = {"extra_files": {"ca.txt": [*REFERENCE[:-1], "Una altra frase."]}}
    response = import_example(organizer, **edited)
    assert "test set es-ca (test): references changed on both sides" in response.json()["detail"]
    assert get_bleu(organizer) == 60.34
    import_example(organizer, overwrite=True, **edited)
    assert get_bleu(organizer) not in (60.34, 58.62)


def test_a_conflict_names_both_values_and_applies_nothing(organizer, phase):
    edit_phase(organizer, phase, visibility="blind")
    response = import_example(organizer, settings="cased = true", phase='visibility = "own"')
    assert "visibility is “blind” on the site and “own” in the file" in response.json()["detail"]
    assert (response.status_code, Campaign.objects.get().cased) == (409, False)


def test_an_edit_of_another_key_is_applied_to_a_phase_that_the_console_renamed(organizer, phase):
    edit_phase(organizer, phase, name="final", visibility="blind")
    import_example(organizer, phase="submissions_per_day = 2")
    values = Phase.objects.values_list("name", "visibility", "submissions_per_day").get()
    assert values == ("final", "blind", 2)


def test_a_dataset_deleted_in_the_console_stays_deleted(organizer, campaign):
    import_example(organizer, test_set=format_dataset_table(), extra_files=DATASET_FILES)
    organizer.post_form(f"manage/delete/dataset/{campaign.datasets.get().pk}/")
    import_example(organizer, test_set=format_dataset_table(), extra_files=DATASET_FILES)
    edited = import_example(
        organizer, test_set=format_dataset_table(file="dev.txt"), extra_files=DATASET_FILES
    )
    assert "was deleted on the site" in edited.json()["detail"]
    assert not campaign.datasets.exists()


@pytest.mark.parametrize(
    ("line", "column", "expected"),
    [
        ('track = "open"', "track__name", "open"),
        ('status = "hidden"', "status", "hidden"),
        ('description = "An ensemble"', "description", "An ensemble"),
        ("tokenized = true", "results__scoring_version__reference_version", None),
    ],
)
def test_a_changed_key_of_an_imported_submission_is_applied(organizer, line, column, expected):
    table = '[[test_sets.submissions]]\nfile = "a.txt"\nteam = "A"\nsystem = "a"\n'
    for extra_line in ("", line):
        drain_jobs()
        response = import_example(
            organizer, test_set=f"{table}{extra_line}\n{TRACKS}", extra_files={"a.txt": FAIR}
        )
    assert response.json()["summary"] == "Added or changed 1 output."
    assert Submission.objects.values_list(column, flat=True).get() == expected
    drain_jobs()
    assert len(organizer.get_rows()) == (column != "status")


@pytest.mark.parametrize("role", ["train", "dev"])
def test_a_second_dataset_of_the_same_name_is_refused(organizer, campaign, role):
    add_dataset(organizer, DATASET_FILES["train.txt"])
    first_parts = campaign.datasets.get().parts
    second_table = format_dataset_table(role, "dev.txt")
    assert "already a dataset" in get_text(
        add_dataset(organizer, DATASET_FILES["dev.txt"], role=role)
    )
    assert (
        import_example(organizer, test_set=second_table, extra_files=DATASET_FILES).status_code
        == 409
    )
    response = import_example(
        organizer,
        slug="other",
        test_set=format_dataset_table() + second_table,
        extra_files=DATASET_FILES,
    )
    assert "datasets[2]: “data” is listed twice" in response.json()["detail"]
    assert campaign.datasets.get().parts == first_parts


def test_a_later_file_cannot_reuse_a_dataset_name_for_another_role(organizer, campaign):
    import_example(organizer, test_set=format_dataset_table(), extra_files=DATASET_FILES)
    response = import_example(
        organizer, test_set=format_dataset_table("dev", "dev.txt"), extra_files=DATASET_FILES
    )
    assert "already a train dataset" in response.json()["detail"]
    import_example(
        organizer, test_set=format_dataset_table("train", "dev.txt"), extra_files=DATASET_FILES
    )
    assert campaign.datasets.get().parts[0]["name"] == "dev.txt"


def test_an_earlier_export_does_not_overwrite_the_running_campaign(organizer, owner, phase):
    owner.submit(GOOD)
    export = organizer.get("export").getvalue()
    import_example(organizer, phase='visibility = "blind"')
    page = organizer.web.post("/new/", {"form": "bundle", "bundle": attach_file(export, "e.zip")})
    assert "Give another address for a copy" in get_text(page)
    assert "visibility is “blind” on the site" in post_bundle(organizer, export).json()["detail"]
    assert (owner.get_rows(), Submission.objects.count()) == ([], 1)


def test_an_export_changes_nothing_in_its_own_campaign(organizer, owner):
    owner.submit(GOOD)
    add_dataset(organizer, DATASET_FILES["train.txt"], "my data")
    assert post_bundle(organizer, organizer.get("export").getvalue()).json()["changes"] == []


def preview_update(organizer, **arguments):
    return organizer.post_form(
        "manage/update/", bundle=attach_file(example.build_bundle(**arguments).data)
    )


def test_the_console_shows_an_update_before_it_applies_it(organizer):
    page = preview_update(organizer, phase='visibility = "blind"')
    assert "Change phase test: visibility from “live” to “blind”" in get_text(page)
    assert Phase.objects.get().visibility == "live"
    organizer.post_form("manage/update/", preview=page.context["preview"])
    assert Phase.objects.get().visibility == "blind"


def test_an_update_is_shown_again_if_its_changes_are_no_longer_the_same(organizer, phase):
    page = preview_update(organizer, settings="cased = true", phase='visibility = "blind"')
    edit_phase(organizer, phase, visibility="blind")
    second_page = organizer.post_form("manage/update/", preview=page.context["preview"])
    assert "changed after you saw" in get_text(second_page)
    assert not Campaign.objects.get().cased
    tampered_page = organizer.post_form("manage/update/", preview=page.context["preview"][:-2])
    assert "Choose a bundle" in get_text(tampered_page)


def test_a_dry_run_lists_the_changes_and_saves_none(campaign, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("podium.cli.import_campaign.start_django", lambda migrate: None)
    ZipFile(io.BytesIO(example.build_bundle(settings="cased = true").data)).extractall(tmp_path)
    assert main(["import", "--dry-run", str(tmp_path / "campaign.toml")]) == 0
    assert "Change campaign: cased from “False” to “True”" in capsys.readouterr().out
    assert not Campaign.objects.get().cased
