import logging
import time
from functools import cache
from typing import Any

from celery import Celery
from django.conf import settings

logger = logging.getLogger(__name__)
TASK_NAME = "podium.run_next_job"
_COOLDOWN_SECONDS = 2
_cooldown_deadline = 0.0


def build_celery_configuration() -> dict[str, Any]:
    common_options = {
        "task_ignore_result": True,
        "task_publish_retry": False,
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "worker_enable_remote_control": False,
    }
    if settings.BROKER_URL:
        return common_options | {"broker_url": settings.BROKER_URL, "worker_prefetch_multiplier": 1}
    directory = settings.DATA_DIRECTORY / "broker"
    directory.mkdir(exist_ok=True)
    directory_options = dict.fromkeys(
        ("data_folder_in", "data_folder_out", "control_folder"), str(directory)
    )
    return common_options | {
        "broker_url": "filesystem://localhost",
        "broker_transport": "podium.jobs.file_broker:Transport",
        "broker_transport_options": directory_options | {"polling_interval": 0.03},
        # 0 is unlimited. This transport stalls for two seconds whenever it reaches a limit.
        "worker_prefetch_multiplier": 0,
    }


@cache
def _get_producer() -> Celery:
    configuration = build_celery_configuration()
    fail_fast_options = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}
    options = configuration.get("broker_transport_options", {}) | fail_fast_options
    producer = Celery(set_as_current=False)
    producer.conf.update(configuration, broker_transport_options=options)
    return producer


def notify_worker(queue: str) -> None:
    """Make a worker poll `queue`. A lost message only delays jobs until the next sweep."""
    global _cooldown_deadline
    if time.monotonic() < _cooldown_deadline:
        return
    try:
        _get_producer().send_task(TASK_NAME, args=[queue], queue=queue)
    except Exception as error:
        # Without the cooldown, every upload would wait for the connection timeout.
        _cooldown_deadline = time.monotonic() + _COOLDOWN_SECONDS
        logger.warning("The broker is unreachable", extra={"error": type(error).__name__})
