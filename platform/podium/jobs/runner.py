"""Running one job, and handling a failed attempt."""

import logging
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.db.models.functions import Now
from django.utils import timezone

from podium.jobs.broker import notify_worker
from podium.jobs.models import Job
from podium.jobs.queue import claim_job, query_claimable_jobs, query_claimed_job
from podium.jobs.registry import JOB_TYPES

logger = logging.getLogger(__name__)
RETRY_DELAY = timedelta(seconds=2)
MAX_BACKOFF = timedelta(seconds=30)
# Storage or the database is unavailable; the job itself may be valid.
TRANSIENT_ERRORS = (OSError, OperationalError, InterfaceError)


class DependencyPending(Exception):
    """Another job must finish first. The job is requeued, and the attempt is not counted."""


def run_next_job(queue: str) -> bool:
    job = claim_job(queue)
    if job is None:
        return False
    start_time = time.monotonic()
    try:
        with _maintain_heartbeat(job):
            JOB_TYPES[job.action].run_job(job)
    except DependencyPending:
        retry_time = timezone.now() + RETRY_DELAY
        query_claimed_job(job).update(
            state=Job.State.QUEUED, attempts=F("attempts") - 1, not_before=retry_time
        )
    except Exception as error:
        frames = "".join(traceback.format_tb(error.__traceback__))
        logger.error(
            "Job failed", extra={"job": job.pk, "error": _summarize_error(error), "frames": frames}
        )
        connection.close_if_unusable_or_obsolete()
        retry_or_fail(
            job, _summarize_error(error), is_transient=isinstance(error, TRANSIENT_ERRORS)
        )
    else:
        query_claimed_job(job).update(state=Job.State.DONE)
        seconds = round(time.monotonic() - start_time, 3)
        logger.info("Job done", extra={"job": job.pk, "action": job.action, "seconds": seconds})
    if query_claimable_jobs(queue).exists():
        notify_worker(queue)  # the messages for the remaining jobs may have been lost
    return True


@transaction.atomic
def retry_or_fail(job: Job, cause: str, *, is_transient: bool = False) -> None:
    policy = JOB_TYPES[job.action].failure_policy
    transient_failures = job.transient_failures + is_transient
    if (
        job.attempts - transient_failures < policy.max_attempts
        and transient_failures < policy.max_transient_failures
    ):
        query_claimed_job(job).update(
            state=Job.State.QUEUED,
            error=cause,
            transient_failures=transient_failures,
            not_before=timezone.now() + compute_backoff(transient_failures),
        )
    elif query_claimed_job(job).update(state=Job.State.FAILED, error=cause):
        policy.handle_failure(job)


def compute_backoff(transient_failure_count: int) -> timedelta:
    return min(RETRY_DELAY * 2 ** min(max(transient_failure_count - 1, 0), 10), MAX_BACKOFF)


def _summarize_error(error: Exception) -> str:
    """Omit the message of `error`, which could quote a reference, unless it is a system error."""
    if isinstance(error, OSError) and error.strerror:
        return f"{type(error).__name__}: {error.strerror}"
    if isinstance(error, OperationalError):
        return "The database was unavailable."
    return type(error).__name__


@contextmanager
def _maintain_heartbeat(job: Job) -> Iterator[None]:
    stop_event = threading.Event()

    def send_heartbeats() -> None:
        while not stop_event.wait(settings.JOB_STALE_SECONDS / 5):
            with suppress(DatabaseError):
                query_claimed_job(job).update(heartbeat=Now())
            connection.close()

    threading.Thread(target=send_heartbeats, daemon=True).start()
    try:
        yield
    finally:
        stop_event.set()
