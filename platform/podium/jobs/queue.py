"""Adding and claiming jobs."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Value
from django.db.models.functions import Least, Now
from django.utils import timezone

from podium.jobs.broker import notify_worker
from podium.jobs.models import Job
from podium.jobs.registry import JOB_TYPES


def enqueue_job(
    action: str, target: int, *, campaign_id: int, sort_time: datetime | None = None
) -> None:
    """Create a job in the caller's transaction, or reuse a queued `action` on `target`."""
    sort_time = sort_time or timezone.now()
    queue = JOB_TYPES[action].queue
    queued = Job.objects.filter(action=action, target=target, state=Job.State.QUEUED)
    # The update locks the row, so no worker can start it before the caller's changes commit.
    if not queued.update(sort_time=Least("sort_time", Value(sort_time))):
        Job.objects.create(
            campaign_id=campaign_id, action=action, target=target, queue=queue, sort_time=sort_time
        )
        transaction.on_commit(lambda: notify_worker(queue))


def query_claimable_jobs(queue: str) -> QuerySet[Job]:
    running = Job.objects.filter(state=Job.State.RUNNING)
    running_duplicate = running.filter(action=OuterRef("action"), target=OuterRef("target"))
    queued = Job.objects.filter(state=Job.State.QUEUED, queue=queue)
    return queued.filter(~Exists(running_duplicate), not_before__lte=timezone.now()).order_by(
        "sort_time", "pk"
    )


def claim_job(queue: str) -> Job | None:
    """Claim the job of `queue` with the earliest `sort_time`.

    If workers race for a job, the conditional update succeeds for exactly one of them.
    """
    while job := query_claimable_jobs(queue).first():
        unclaimed = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED, attempts=job.attempts)
        if unclaimed.update(state=Job.State.RUNNING, attempts=F("attempts") + 1, heartbeat=Now()):
            job.attempts += 1
            return job
    return None


def query_claimed_job(job: Job) -> QuerySet[Job]:
    """Select the row of `job`, unless its claim has ended or passed to a later attempt."""
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)
