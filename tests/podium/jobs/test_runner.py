from datetime import timedelta

import pytest
from django.utils import timezone

from podium.jobs import sweeper
from podium.jobs.models import Job
from podium.jobs.queue import claim_job
from podium.jobs.registry import JOB_TYPES, FailurePolicy
from podium.scoring import scoring_job
from podium.submissions.models import Result, Submission
from tests.support.clients import drain_jobs, read_body
from tests.support.example import GOOD, REFERENCE_MARKER


def expire_next_job():
    job = claim_job("scoring")
    Job.objects.filter(pk=job.pk).update(heartbeat=timezone.now() - timedelta(hours=1))
    sweeper.sweep_jobs()
    Job.objects.update(not_before=timezone.now())


def test_a_worker_is_notified_only_after_the_commit(
    owner, monkeypatch, django_capture_on_commit_callbacks
):
    notified_queues = []
    monkeypatch.setattr("podium.jobs.queue.notify_worker", notified_queues.append)
    with django_capture_on_commit_callbacks(execute=True):
        owner.upload(GOOD)
        assert notified_queues == []
    assert notified_queues == ["scoring"]


def test_a_job_is_claimed_once(owner):
    owner.upload(GOOD)
    assert claim_job("scoring") is not None
    assert claim_job("scoring") is None


def test_jobs_are_idempotent(owner):
    owner.submit(GOOD)
    expected_rows = owner.get_rows()
    for job in Job.objects.all():
        JOB_TYPES[job.action].run_job(job)
    drain_jobs()
    assert (Result.objects.count(), owner.get_rows()) == (1, expected_rows)


def test_the_sweeper_requeues_a_job_with_a_stale_heartbeat(owner):
    owner.upload(GOOD)
    expire_next_job()
    drain_jobs()
    assert Submission.objects.get().state == "scored"


def test_the_sweeper_skips_a_job_with_a_recent_heartbeat(owner):
    owner.upload(GOOD)
    claim_job("scoring")
    sweeper.sweep_jobs()
    assert Job.objects.get().state == "running"


def test_after_max_attempts_a_job_fails_visibly_and_its_quota_is_refunded(owner):
    pk = owner.upload(GOOD).json()["submissions"][0]["id"]
    for _ in range(FailurePolicy.max_attempts):
        assert owner.get_remaining_quota() == 2
        expire_next_job()
    assert owner.get_remaining_quota() == 3
    assert "failed on our side" in read_body(owner.get_page(f"submissions/{pk}/"))


@pytest.mark.django_db(transaction=True)  # after a crash, the runner checks its connection
def test_a_crash_quotes_no_reference_and_an_organizer_can_retry(owner, organizer, caplog):
    def raise_with_references(submission, version):
        raise ValueError(version.load_references())

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scoring_job, "_compute_result", raise_with_references)
        failed = owner.submit(GOOD)
    queue_page = read_body(organizer.get_page("manage/queue/"))
    assert (failed.state, "ValueError" in queue_page) == ("failed", True)
    assert REFERENCE_MARKER not in queue_page + str([vars(record) for record in caplog.records])
    organizer.post_form(f"manage/queue/{Job.objects.get(state='failed').pk}/retry/")
    drain_jobs()
    assert (len(owner.get_rows()), owner.get_remaining_quota()) == (1, 3)
