"""Requeues stale jobs and resends lost messages.

It runs outside Celery, so it works while the broker or every worker is down.
"""

import logging
import time
from datetime import timedelta
from typing import NoReturn

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models.functions import Now

from podium.jobs.broker import notify_worker
from podium.jobs.models import Job
from podium.jobs.queue import query_claimable_jobs
from podium.jobs.runner import retry_or_fail

logger = logging.getLogger(__name__)
SWEEP_INTERVAL_SECONDS = 2


def sweep_jobs() -> None:
    stale_before = Now() - timedelta(seconds=settings.JOB_STALE_SECONDS)
    for job in Job.objects.filter(state=Job.State.RUNNING, heartbeat__lt=stale_before):
        logger.warning("A job's heartbeat timed out", extra={"job": job.pk})
        retry_or_fail(job, "Its worker stopped answering.")
    for queue in Job.Queue.values:
        if query_claimable_jobs(queue).exists():
            notify_worker(queue)


def run_sweeper() -> NoReturn:
    while True:
        try:
            sweep_jobs()
        except DatabaseError as error:
            logger.warning("The database is unavailable", extra={"error": type(error).__name__})
            connection.close()
        time.sleep(SWEEP_INTERVAL_SECONDS)
