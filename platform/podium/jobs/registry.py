"""The job types. Each app registers its own in its `job_types` module."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from podium.jobs.models import Job


@dataclass(frozen=True)
class FailurePolicy:
    max_attempts: int = 3  # not counting transient failures
    max_transient_failures: int = 120  # about an hour of retries
    # Called when the last attempt has failed, to update what depends on the job.
    handle_failure: Callable[[Job], None] = lambda job: None
    # Restarts a failed job for the user passed as `by`; None if organizers cannot retry it.
    retry_job: Callable[..., Any] | None = None


@dataclass(frozen=True)
class JobType:
    action: str
    queue: str
    run_job: Callable[[Job], None]  # must be idempotent: it may run twice, even concurrently
    failure_policy: FailurePolicy
    warm_up: Callable[[], None] = lambda: None  # called in a worker of `queue` before it forks


JOB_TYPES: dict[str, JobType] = {}


def register_job_type(job_type: JobType) -> None:
    JOB_TYPES[job_type.action] = job_type
