"""A failure loses no score, and a transient one needs no organizer."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from podium.jobs.models import Job
from podium.jobs.runner import compute_backoff, run_next_job
from podium.scoring import scoring_job
from podium.submissions.models import Submission
from tests.support.clients import attach_file, drain_jobs
from tests.support.example import CORRECTED, FAIR, GOOD
from tests.support.organizing import get_text

# After a failure, the runner checks its connection, which a test's transaction would not survive.
pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def crash_scoring(is_affected=lambda submission, version: True):
    compute_result = scoring_job._compute_result

    def compute_or_crash(submission, version):
        if is_affected(submission, version):
            raise ZeroDivisionError
        return compute_result(submission, version)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scoring_job, "_compute_result", compute_or_crash)
        yield


def get_version_and_teams(user_client):
    board = user_client.get("leaderboards/es-ca").json()
    return board["reference_version"], [row["team"] for row in board["rows"]]


def replace_reference(organizer, test_set):
    return organizer.post_form(
        f"manage/test-sets/{test_set.pk}/", file=attach_file(CORRECTED), change="ca"
    )


class S3Error(Exception):
    """Like botocore's errors, it is not an `OSError`."""


@pytest.mark.parametrize("error", [FileNotFoundError, S3Error])
def test_a_rescore_completes_after_a_ten_minute_storage_outage(organizer, owner, test_set, error):
    def raise_error(*arguments):
        raise error

    owner.submit(GOOD)
    replace_reference(organizer, test_set)
    outage = timedelta()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(default_storage, "open", raise_error)
        while outage < timedelta(minutes=10):
            while run_next_job("scoring"):
                pass
            queued = Job.objects.filter(state="queued")
            outage += queued.get().not_before - timezone.now()
            queued.update(not_before=timezone.now())
        assert get_version_and_teams(owner) == (1, ["Owners"])
    drain_jobs()
    assert get_version_and_teams(owner) == (2, ["Owners"])


def test_the_backoff_doubles_up_to_a_cap():
    delays = [compute_backoff(count).seconds for count in (1, 2, 3, 4, 5, 120)]
    assert delays == [2, 4, 8, 16, 30, 30]


def test_a_failed_rescore_leaves_the_old_board_and_the_next_one_succeeds(
    organizer, owner, rival, phase, test_set
):
    owner.submit(GOOD)
    with crash_scoring(lambda submission, version: version.reference_version == 2):
        replace_reference(organizer, test_set)
        rival.submit(FAIR)
    assert get_version_and_teams(owner) == (1, ["Owners", "Rivals"])
    assert (
        set(Submission.objects.values_list("state", flat=True)),
        owner.get_remaining_quota(),
    ) == (
        {"scored"},
        2,
    )
    assert "rescore failed" in get_text(organizer.get_page(f"manage/test-sets/{test_set.pk}/"))
    assert organizer.post_form(f"manage/phases/{phase.pk}/publish/").status_code == 409
    organizer.post("rescore")
    drain_jobs()
    assert get_version_and_teams(owner) == (2, ["Owners", "Rivals"])


@pytest.mark.parametrize(
    ("remedy", "expected_teams"), [("retry", ["Owners", "Rivals"]), ("hide", ["Owners"])]
)
def test_a_submission_that_fails_its_rescore_can_be_retried_or_hidden(
    organizer, owner, rival, test_set, remedy, expected_teams
):
    owner.submit(GOOD)
    failing_submission = rival.submit(FAIR)
    with crash_scoring(lambda submission, version: submission == failing_submission):
        replace_reference(organizer, test_set)
        drain_jobs()
    assert get_version_and_teams(owner)[0] == 1
    if remedy == "retry":
        organizer.post_form(f"manage/queue/{Job.objects.get(state='failed').pk}/retry/")
    else:
        organizer.post_form(
            f"manage/submissions/{failing_submission.pk}/", status="hidden", reason="Broken"
        )
    drain_jobs()
    assert get_version_and_teams(owner) == (2, expected_teams)


def test_a_rescore_recovers_a_submission_that_was_never_scored(organizer, owner):
    with crash_scoring():
        assert owner.submit(GOOD).state == "failed"
    organizer.post("rescore")
    drain_jobs()
    assert get_version_and_teams(owner) == (1, ["Owners"])
