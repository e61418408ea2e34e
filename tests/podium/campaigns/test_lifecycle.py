"""Releases are irreversible, and published boards are final."""

import pytest

from podium.baselines.availability import start_baseline
from podium.baselines.models import Baseline
from podium.campaigns.models import Phase
from podium.jobs.models import Job
from podium.submissions.models import Submission
from tests.support.clients import drain_jobs, update_row
from tests.support.example import FAIR, GOOD, POOR, SOURCE
from tests.support.organizing import (
    FUTURE,
    close_phase,
    edit_phase,
    get_text,
    import_example,
    post_admin_form,
    release_outputs,
)

QUOTA_SETTING = "submissions_per_direction = 3\n"


def post_publication(organizer, phase, **fields):
    return organizer.post_form(f"manage/phases/{phase.pk}/publish/", **fields)


def has_released_references():
    return Phase.objects.get(campaign__slug="iberian").references_released


def test_an_import_cannot_release_the_references_of_an_open_phase(organizer):
    for slug in ("iberian", "another"):
        response = import_example(organizer, slug=slug, phase="references_released = true")
        assert "Teams can still upload" in response.json()["detail"]
    assert not has_released_references()


def test_an_import_can_neither_revert_a_release_nor_reopen_the_phase(organizer, owner):
    import_example(organizer, phase="closes = 2025-02-01\nreferences_released = true")
    for lines, expected_message in (
        ("closes = 2025-02-01\nreferences_released = false", "cannot be undone"),
        (f"closes = {FUTURE}", "cannot reopen"),
    ):
        assert (
            expected_message
            in import_example(organizer, overwrite=True, phase=lines).json()["detail"]
        )
    assert (has_released_references(), owner.upload(GOOD).status_code) == (True, 409)


def test_an_import_cannot_unpublish_a_phase(organizer):
    import_example(organizer, phase="published = true")
    assert (
        "Only the console" in import_example(organizer, phase="published = false").json()["detail"]
    )


def test_the_admin_edits_a_phase_but_neither_releases_nor_publishes_it(operator, campaign, phase):
    changes = {"references_released": True, "published": True, "visibility": "own"}
    path = f"/admin/campaigns/campaign/{campaign.pk}/change/"
    post_admin_form(operator, path, **{f"phases-0-{key}": value for key, value in changes.items()})
    phase.refresh_from_db()
    assert (phase.visibility, phase.references_released, phase.published) == ("own", False, False)


def test_nothing_reopens_the_main_track_after_outputs_are_released(
    organizer, operator, owner, campaign, phase
):
    owner.submit(GOOD)
    unconfirmed_id = owner.upload(SOURCE, confirm=False).json()["id"]
    close_phase(phase)
    release_outputs(organizer, phase)
    admin_path = f"/admin/campaigns/campaign/{campaign.pk}/change/"
    for response in (
        edit_phase(organizer, phase, closes_date=FUTURE),
        edit_phase(organizer, phase, closes_date=""),
        post_admin_form(operator, admin_path, **{"phases-0-closes_0": FUTURE}),
        import_example(organizer, overwrite=True, phase=f"closes = {FUTURE}"),
    ):
        assert "cannot reopen" in get_text(response)
    allowance_fields = {"phase": phase.pk, "closes_date": FUTURE, "extra_submissions": 1}
    organizer.post_form(f"manage/teams/{owner.team.pk}/grant/", **allowance_fields)
    assert owner.upload(FAIR, track="main").status_code == 409
    assert owner.post(f"uploads/{unconfirmed_id}/confirm").status_code == 409
    assert owner.upload(FAIR, track="combination").status_code == 201


def test_a_released_test_set_cannot_be_deleted(organizer, phase, test_set):
    close_phase(phase)
    organizer.post_form(f"manage/phases/{phase.pk}/release/")
    for part, row in (("test-set", test_set), ("phase", phase)):
        assert organizer.post_form(f"manage/delete/{part}/{row.pk}/").status_code == 409


def test_publication_waits_for_a_baseline_until_it_is_cancelled(organizer, phase, test_set):
    baseline = start_baseline(test_set=test_set, system="copy", by=None)
    assert "has not finished" in get_text(post_publication(organizer, phase))
    organizer.post_form(f"manage/test-sets/{test_set.pk}/baselines/{baseline.pk}/cancel/")
    assert "are final" in get_text(post_publication(organizer, phase))


def test_a_baseline_that_finishes_after_publication_is_not_listed(
    organizer, owner, phase, test_set
):
    owner.submit(POOR)
    post_publication(organizer, phase)
    late_baseline = test_set.baselines.create(system="copy")  # as release 0.1.0 could leave one
    Job.objects.create(
        campaign=phase.campaign, action="baseline", target=late_baseline.pk, queue="baselines"
    )
    drain_jobs()
    assert [row["team"] for row in owner.get_rows()] == ["Owners"]
    assert "are final" in Baseline.objects.get().log


def test_only_unpublishing_changes_a_published_board(
    organizer, operator, owner, rival, campaign, phase
):
    best = owner.submit(GOOD)
    rival.submit(FAIR)
    organizer.post_form(f"manage/teams/{rival.team.pk}/approve/", undo="")
    post_publication(organizer, phase)
    published_board = organizer.get("leaderboards/es-ca?runs=all").json()
    assert [row["team"] for row in published_board["rows"]] == ["Owners"]

    organizer.post_form(f"manage/teams/{rival.team.pk}/approve/")
    organizer.post_form(f"manage/teams/{owner.team.pk}/approve/", undo="")
    organizer.post_form(f"manage/tracks/{campaign.tracks.get().pk}/", name="renamed")
    post_admin_form(operator, f"/admin/campaigns/team/{owner.team.pk}/change/", name="Other")
    operator.web.post(f"/admin/submissions/submission/{best.pk}/delete/", {"post": "yes"})
    organizer.post_form("manage/settings/", name="Iberian", access="public", ranking_metric="ter")
    organizer.post("rescore")
    drain_jobs()
    assert organizer.get("leaderboards/es-ca?runs=all").json() == published_board

    post_publication(organizer, phase, undo="")
    assert [(row["team"], row["track"]) for row in organizer.get_rows()] == [("Rivals", "renamed")]
    assert "Took back the publication" in campaign.audit.first().text
    assert Submission.objects.count() == 2


def test_publication_is_refused_while_a_failed_submission_is_active(organizer, owner, phase):
    failed = owner.submit(GOOD)
    update_row(failed, state="failed")
    assert "1 submission to es-ca (test) failed" in get_text(post_publication(organizer, phase))
    organizer.post_form(f"manage/submissions/{failed.pk}/", status="hidden", reason="Sent again")
    assert "are final" in get_text(post_publication(organizer, phase))


def test_an_imported_publication_waits_for_its_outputs_and_rejects_uploads(organizer, owner, phase):
    outputs = {"test_set": 'outputs = "A.txt"', "extra_files": {"A.txt": GOOD}}
    import_example(organizer, phase=f"{QUOTA_SETTING}published = true", **outputs)
    assert "become final once" in get_text(owner.get_page("es-ca/"))
    assert owner.upload(FAIR).status_code == 409
    drain_jobs()
    phase.refresh_from_db()
    assert (phase.status, [row["team"] for row in owner.get_rows()]) == ("final", ["A"])


@pytest.fixture
def submissions(owner):
    return owner.submit(GOOD, system="good"), owner.submit(POOR, system="poor")


def request_primary_changes(owner, submissions):
    paths = (
        f"submissions/{submissions[0].pk}/primary",
        f"submissions/{submissions[1].pk}/withdraw",
    )
    return [owner.post(path).status_code for path in paths]


@pytest.mark.parametrize("visibility", ["live", "anonymous", "own"])
def test_the_primary_is_fixed_after_the_deadline_if_scores_are_visible(
    owner, submissions, phase, visibility
):
    update_row(phase, visibility=visibility)
    close_phase(phase)
    assert request_primary_changes(owner, submissions) == [409, 409]
    assert [row["system"] for row in owner.get_rows()] == ["poor"]
    assert "Make primary" not in get_text(owner.get_page(f"submissions/{submissions[0].pk}/"))


def test_the_primary_can_change_after_the_deadline_of_a_blind_phase(owner, submissions, phase):
    update_row(phase, visibility="blind")
    close_phase(phase)
    assert request_primary_changes(owner, submissions) == [200, 200]


@pytest.mark.parametrize("event", ["published once", "released", "shared", "outputs"])
def test_the_primary_is_fixed_once_the_team_could_know_its_scores(
    organizer, owner, submissions, campaign, phase, event
):
    close_phase(phase)
    if event == "released":
        organizer.post_form(f"manage/phases/{phase.pk}/release/")
    update_row(phase, visibility="blind")
    if event == "published once":
        post_publication(organizer, phase)
        post_publication(organizer, phase, undo="")
    elif event == "shared":
        update_row(campaign, shares_references=True)
    elif event == "outputs":
        release_outputs(organizer, phase)
    assert request_primary_changes(owner, submissions) == [409, 409]


def test_an_extension_also_permits_primary_changes(organizer, owner, submissions, phase):
    close_phase(phase)
    allowance_fields = {"phase": phase.pk, "closes_date": FUTURE, "extra_submissions": 0}
    organizer.post_form(f"manage/teams/{owner.team.pk}/grant/", **allowance_fields)
    assert request_primary_changes(owner, submissions) == [200, 200]


def test_withdrawal_after_the_deadline_is_allowed_if_it_promotes_no_submission(
    owner, submissions, phase
):
    close_phase(phase)
    assert [
        owner.post(f"submissions/{submission.pk}/withdraw").status_code
        for submission in submissions
    ] == [200, 200]
    assert owner.get_rows() == []
