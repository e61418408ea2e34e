"""No released data reveals a hidden name or score."""

import logging
from datetime import UTC, datetime

import pytest
from pythonjsonlogger.json import JsonFormatter

from podium.campaigns.access import get_viewer
from podium.leaderboards.board import load_board
from podium.leaderboards.selection import BoardSelection
from tests.support.clients import UserClient, drain_jobs, update_row
from tests.support.example import FAIR, GOOD, POOR, encode_lines, read_demo_lines
from tests.support.organizing import (
    add_test_set,
    close_phase,
    get_text,
    read_zip,
    release_outputs,
)

DEV_SOURCE, DEV_REFERENCE = read_demo_lines("dev.es.txt"), read_demo_lines("dev.ca.txt")


@pytest.fixture
def dev_submission(organizer, owner, dev_phase):
    add_test_set(organizer, dev_phase, "es-ca", DEV_SOURCE, DEV_REFERENCE)
    return owner.submit(DEV_SOURCE, phase="dev")


@pytest.fixture
def released_dev_phase(organizer, dev_phase, dev_submission):
    close_phase(dev_phase)
    organizer.post_form(f"manage/phases/{dev_phase.pk}/release/")
    return dev_phase


def test_a_team_has_a_different_pseudonym_in_each_phase(
    owner, non_member, phase, dev_phase, dev_submission
):
    owner.submit(GOOD)
    for anonymous_phase in (phase, dev_phase):
        update_row(anonymous_phase, visibility="anonymous")
    names = [non_member.get_rows(f"phase={name}")[0]["team"] for name in ("dev", "test", "test")]
    assert names[0] != names[1] == names[2] != "Owners"


def test_an_anonymous_row_has_neither_its_id_nor_its_exact_time(owner, non_member, phase):
    submission = owner.submit(GOOD)
    update_row(submission, received_at=datetime(2026, 3, 4, 5, 6, tzinfo=UTC))
    update_row(phase, visibility="anonymous")
    own_row, anonymous_row = (
        load_board(get_viewer(user_client.user, "iberian"), "es-ca", BoardSelection()).rows[0]
        for user_client in (owner, non_member)
    )
    assert (own_row.id, own_row.received_at.hour) == (submission.pk, 5)
    assert anonymous_row.id != submission.pk
    assert (anonymous_row.system != f"#{submission.pk}", anonymous_row.received_at.hour) == (
        True,
        0,
    )


def test_the_archive_order_is_independent_of_names_pseudonyms_and_uploads(
    organizer, campaign, phase
):
    """Each wrong order has a probability of 1 in 12!."""
    outputs = {
        f"T{index:02}": [*GOOD[: 2 * index], *POOR[2 * index : -1], f"Fi {index}"]
        for index in range(12)
    }
    participants = [UserClient(name, campaign, team=name) for name in outputs]
    for user_client, output in zip(participants, outputs.values(), strict=True):
        user_client.upload(output)
    drain_jobs()
    update_row(phase, visibility="anonymous")
    close_phase(phase)
    release_outputs(organizer, phase)
    archive = read_zip(participants[0].get("test-sets/es-ca/outputs"))
    team_by_text = {encode_lines(output): name for name, output in outputs.items()}
    order = [team_by_text[archive[f"test/S{number}-1.txt"]] for number in range(1, 13)]
    anonymous_rows = UserClient("visitor", campaign).get_rows()
    pseudonyms = {
        named_row["team"]: anonymous_row["team"]
        for named_row, anonymous_row in zip(organizer.get_rows(), anonymous_rows, strict=True)
    }
    assert order not in (list(outputs), sorted(outputs, key=pseudonyms.get), list(pseudonyms))


@pytest.mark.parametrize("visibility", ["anonymous", "own", "blind"])
def test_dev_outputs_are_refused_while_names_are_hidden(
    organizer, phase, released_dev_phase, visibility
):
    update_row(phase, visibility=visibility)
    close_phase(phase)
    assert "would identify" in get_text(
        release_outputs(organizer, phase, dev=released_dev_phase.pk)
    )


def test_dev_outputs_are_in_the_archive_only_while_names_are_public(
    organizer, owner, phase, released_dev_phase
):
    owner.submit(GOOD)
    close_phase(phase)
    release_outputs(organizer, phase, dev=released_dev_phase.pk)
    members = {"dev.ref.txt", "dev/S1-1.txt", "test/S1-1.txt"}
    assert read_zip(owner.get("test-sets/es-ca/outputs")).keys() == members
    update_row(phase, visibility="anonymous")
    assert read_zip(owner.get("test-sets/es-ca/outputs")).keys() == members - {"dev/S1-1.txt"}


def test_resubmitting_a_released_output_does_not_reveal_its_hidden_score(
    organizer, owner, rival, phase
):
    owner.submit(FAIR)
    rival.submit(GOOD)
    update_row(phase, visibility="own")
    close_phase(phase)
    release_outputs(organizer, phase)
    resubmission = owner.submit(GOOD, track="combination")
    assert owner.get(f"submissions/{resubmission.pk}").json()["scores"] is None
    assert [row["track"] for row in owner.get_rows()] == ["main"]


def test_outputs_are_not_released_if_public_references_would_reveal_scores(
    organizer, campaign, phase
):
    update_row(campaign, shares_references=True)
    update_row(phase, visibility="blind")
    close_phase(phase)
    assert "could score the released outputs" in get_text(release_outputs(organizer, phase))


@pytest.mark.parametrize("error", [OSError, RuntimeError])
def test_a_server_error_logs_its_route_and_not_its_invitation_code(
    non_member, campaign, monkeypatch, error
):
    def raise_error(*arguments):
        raise error

    [handler] = [
        handler for handler in logging.root.handlers if isinstance(handler.formatter, JsonFormatter)
    ]
    lines = []
    monkeypatch.setattr(handler, "emit", lambda record: lines.append(handler.format(record)))
    monkeypatch.setattr("podium.campaigns.teams.get_campaign_by_invitation", raise_error)
    non_member.web.raise_request_exception = False
    assert non_member.get_page(f"invitation/{campaign.invitation}/?x=1").status_code >= 500
    assert "invitation/<slug:code>/" in "".join(lines)
    assert campaign.invitation not in "".join(lines)
