"""Importing an export reproduces its campaign."""

import io
import json
from zipfile import ZipFile

import pytest

from evaluation.corpus import File
from podium.campaigns.models import Campaign, ScoringVersion
from podium.common import files
from podium.submissions.models import Submission
from tests.support.clients import UserClient, attach_file, drain_jobs
from tests.support.example import CORRECTED, FAIR, GOOD, POOR, encode_lines, read_demo_lines
from tests.support.organizing import (
    add_dataset,
    close_phase,
    post_bundle,
    read_zip,
    release_outputs,
)
from tests.support.released import EXPECTED_BOARDS, RELEASED_DIRECTORY

SETTINGS = {"name": "Iberian", "access": "public", "ranking_metric": "chrf", "cased": True}


def import_copy(organizer, data=None):
    """Return an organizer of the copy."""
    response = post_bundle(organizer, data or organizer.get("export").getvalue(), address="copy")
    assert response.status_code == 200, response.content
    drain_jobs()
    return UserClient("copy-organizer", Campaign.objects.get(slug="copy"), is_superuser=True)


def strip_ids(board):
    return board | {"rows": [row | {"id": 0} for row in board["rows"]]}


def get_boards(user_client):
    queries = ("", "runs=all", "domain=news")
    return [strip_ids(user_client.get(f"leaderboards/es-ca?{query}").json()) for query in queries]


def edit_member(data, name, transform_data):
    archive = ZipFile(io.BytesIO(data))
    members = [
        File(
            path, transform_data(archive.read(path)) if path.endswith(name) else archive.read(path)
        )
        for path in archive.namelist()
    ]
    return files.create_zip("edited.zip", members).data


@pytest.fixture
def published_phase(organizer, owner, rival, phase, test_set):
    owner.submit(GOOD)
    owner.submit(POOR)
    rival.submit(FAIR)
    organizer.post_form(
        f"manage/test-sets/{test_set.pk}/", file=attach_file(CORRECTED), change="ca"
    )
    drain_jobs()
    organizer.post_form(f"manage/phases/{phase.pk}/publish/")
    organizer.post_form("manage/settings/", **SETTINGS)
    organizer.post_form(f"manage/teams/{rival.team.pk}/approve/", undo="")


def test_a_published_board_and_its_reference_versions_survive_later_changes(
    organizer, published_phase
):
    assert get_boards(import_copy(organizer)) == get_boards(organizer)
    assert len(organizer.get_rows("runs=all")) == 3
    original, copy = (
        [
            (version.reference_version, version.load_references(), version.created_at)
            for version in versions.order_by("pk")
        ]
        for slug in ("iberian", "copy")
        for versions in [ScoringVersion.objects.filter(test_set__phase__campaign__slug=slug)]
    )
    assert (copy, len(copy)) == (original, 2)


def test_a_published_board_survives_a_change_of_cleanup_version(
    organizer, campaign, published_phase, monkeypatch
):
    monkeypatch.setattr(campaign.kind_instance, "cleanup_version", "next")
    copy_organizer = import_copy(organizer)
    assert get_boards(copy_organizer) == get_boards(organizer)
    phase = Campaign.objects.get(slug="copy").phases.get()
    copy_organizer.post_form(f"manage/phases/{phase.pk}/publish/", undo="")
    drain_jobs()
    board = copy_organizer.get("leaderboards/es-ca").json()
    assert (board["cleanup_version"], len(board["rows"])) == ("next", 1)


def test_a_published_board_is_refused_with_other_files(organizer, published_phase):
    edited = edit_member(
        organizer.get("export").getvalue(), "ref.ca.txt", lambda _: encode_lines(POOR)
    )
    assert "from other files" in post_bundle(organizer, edited, address="copy").json()["detail"]


def test_an_empty_published_board_imports(organizer, owner, phase):
    owner.post(f"submissions/{owner.submit(GOOD).pk}/withdraw")
    organizer.post_form(f"manage/phases/{phase.pk}/publish/")
    assert get_boards(import_copy(organizer)) == get_boards(organizer)


def test_an_open_combination_round_stays_open(organizer, owner, rival, phase):
    owner.submit(GOOD)
    rival.submit(FAIR)
    close_phase(phase)
    release_outputs(organizer, phase)
    copy_organizer = import_copy(organizer)
    path = "test-sets/es-ca/outputs"
    assert read_zip(copy_organizer.get(path)) == read_zip(owner.get(path)) != {}
    copy_organizer.post("team", {"name": "Combiners"}, content_type="application/json")
    statuses = [
        copy_organizer.upload(POOR, track=track).status_code for track in ("main", "combination")
    ]
    assert statuses == [409, 201]


@pytest.fixture
def baseline_export(organizer, test_set):
    target = attach_file(read_demo_lines("train.ca.txt"), "train.ca")
    add_dataset(organizer, read_demo_lines("train.es.txt"), second=target)
    organizer.post_form(f"manage/test-sets/{test_set.pk}/baselines/", systems="phrase")
    drain_jobs()
    return organizer.get("export").getvalue()


def test_a_baseline_download_survives_and_names_the_new_data_files(organizer, baseline_export):
    copy_organizer = import_copy(organizer, baseline_export)
    original, copy = (
        read_zip(user_client.api.get(user_client.get("baselines").json()[0]["urls"][0]))
        for user_client in (organizer, copy_organizer)
    )
    assert copy["published-output.txt"] == original["published-output.txt"]
    for url in copy_organizer.get("datasets").json()[0]["urls"]:
        filename = copy_organizer.api.get(url)["Content-Disposition"].split('"')[1]
        assert f"data/{filename}" in copy["reproduce.sh"].decode()

    def add_command(data):
        state = json.loads(data)
        [test_set] = state["test_sets"].values()
        test_set["baselines"][0]["commands"][0] += "; touch x"
        return json.dumps(state).encode()

    edited = edit_member(baseline_export, "state.podium.json", add_command)
    assert "is damaged" in post_bundle(organizer, edited, address="other").json()["detail"]


@pytest.mark.parametrize("filename", ["campaign.toml", ".gz", "Thumbs.db", "state.podium.json"])
def test_no_upload_name_makes_the_export_unimportable(organizer, owner, filename):
    assert owner.submit(GOOD, name=filename).system
    copy_organizer = import_copy(organizer)
    assert get_boards(copy_organizer) == get_boards(organizer)
    copied = Submission.objects.get(team__campaign__slug="copy")
    assert copy_organizer.get(f"submissions/{copied.pk}/original").content == encode_lines(GOOD)


@pytest.mark.parametrize("slug", ["final", "multiway"])
def test_a_released_export_imports_to_the_boards_that_it_had(organizer, slug):
    copy_organizer = import_copy(
        organizer, (RELEASED_DIRECTORY / f"export-{slug}.zip").read_bytes()
    )
    for board, expected in zip(
        get_boards(copy_organizer), EXPECTED_BOARDS[slug].values(), strict=True
    ):
        assert board.pop("shares_references") == (slug == "multiway")
        # The upload named `.gz` had no system name, so it takes that of its exported file.
        expected_rows = [row | {"system": row["system"] or "output"} for row in expected["rows"]]
        assert board == strip_ids(expected | {"rows": expected_rows})
    assert Campaign.objects.get(slug="copy").phases.get().published == (slug == "final")
    assert not Campaign.objects.filter(datasets__shares_references=True).exists()
    assert (
        post_bundle(organizer, copy_organizer.get("export").getvalue(), address="third").status_code
        == 200
    )
