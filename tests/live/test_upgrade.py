"""Upgrading from release 0.1.0: its data directory, and its backup in this configuration."""

import io
import os
from zipfile import ZipFile

import pytest

from tests.support import example
from tests.support.example import GOOD, REFERENCE_MARKER
from tests.support.released import EXPECTED_BOARDS, RELEASED_DIRECTORY
from tests.support.services import wait_until
from tests.support.site import Site, run_site


@pytest.fixture(scope="module", params=["data directory", "backup"])
def client_factory(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("upgraded")
    if request.param == "backup":
        site = Site(directory, production="DATABASE_URL" in os.environ)
        site.run_podium("restore", RELEASED_DIRECTORY / "backup.zip")
    else:
        site = Site(directory)
        ZipFile(RELEASED_DIRECTORY / "data.zip").extractall(site.data)
    with run_site(site):
        [token] = site.create_users(["upgrader"], is_superuser=True)
        yield lambda slug="": site.create_api_client(token, slug)


def get_board(client, query=""):
    return client.get(f"leaderboards/es-ca?{query}").json()


@pytest.mark.parametrize("slug", EXPECTED_BOARDS)
def test_every_board_is_unchanged(client_factory, slug):
    """A rescore marked the runs of `outage` as failed; they must recover without an operator."""
    client = client_factory(slug)
    for query, expected in EXPECTED_BOARDS[slug].items():
        row_count = len(expected["rows"])
        wait_until(
            lambda query=query, count=row_count: len(get_board(client, query)["rows"]) == count
        )
        board = get_board(client, query)
        assert board.pop("shares_references") == (slug == "multiway")
        assert board == expected


def test_a_stored_combination_archive_omits_an_upload_of_hidden_references(client_factory):
    archive = ZipFile(
        io.BytesIO(client_factory("combining").get("test-sets/es-ca/outputs").content)
    )
    texts = [archive.read(name).decode() for name in archive.namelist()]
    assert len(texts) == 2
    assert any(GOOD[0] in text for text in texts)
    assert not any(REFERENCE_MARKER in text for text in texts)


def test_a_stored_campaign_accepts_a_changed_file_and_keeps_its_console_edit(client_factory):
    bundle = example.build_bundle("outage", phase="submissions_per_day = 5")
    response = client_factory().post(
        "imports", files={"bundle": bundle.data}, data={"dry_run": True}
    )
    assert response.json()["changes"] == [
        "Change phase test: submissions_per_day from not set to “5”"
    ]


def test_stored_teams_whose_names_differ_in_case_block_a_third(client_factory):
    assert client_factory("final").post("team", json={"name": "ÉQUIPE"}).status_code == 409
