"""The Celery app. Its one task carries only a queue name; the Job table is authoritative."""

from typing import Any

from celery import Celery, signals

from podium.startup import start_django

start_django()

from podium.jobs import broker, runner  # noqa: E402 (models load only once Django has started)
from podium.jobs.registry import JOB_TYPES  # noqa: E402

app = Celery("podium")
app.conf.update(broker.build_celery_configuration())


@app.task(name=broker.TASK_NAME)
def run_next_job(queue: str) -> None:
    runner.run_next_job(queue)


@signals.worker_init.connect
def warm_up_worker(sender: Any, **_: Any) -> None:
    """Load code and kernels before the fork, so that no job waits for them."""
    for job_type in JOB_TYPES.values():
        if job_type.queue in sender.app.amqp.queues.consume_from:
            job_type.warm_up()


@signals.setup_logging.connect
def preserve_django_logging(**_: Any) -> None:
    """Any receiver of this signal stops Celery from replacing the `LOGGING` configuration."""
