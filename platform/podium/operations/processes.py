"""The command line of each role. `podium serve` and a deployment run the same ones."""

import os
import sys

PYTHON_COMMAND = [sys.executable, "-P", "-m"]
ROLES = ("web", "scoring", "baselines", "scheduler")
SCORING_TIMEOUT_SECONDS = 900


def get_default_worker_count(role: str) -> int:
    return 1 if role == "baselines" else min(4, os.cpu_count() or 1)


def build_web_command(host: str, port: int, worker_count: int) -> list[str]:
    bind = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    options = f"--workers {worker_count} --threads 8 --preload --timeout 120 --graceful-timeout 5"
    # Longer than the idle timeout of proxies and clients, or a request can race with the close.
    options += " --keep-alive 120"
    options += " --log-level warning --no-control-socket"
    return [*PYTHON_COMMAND, "gunicorn", "podium.wsgi", "--bind", bind, *options.split()]


def build_worker_command(queue: str, worker_count: int) -> list[str]:
    options = f"--queues {queue} --concurrency {worker_count} --hostname {queue}-{os.getpid()}@%h"
    if queue == "scoring":  # a baseline job enforces BASELINE_TIME_LIMIT itself
        options += f" --time-limit {SCORING_TIMEOUT_SECONDS}"
    options += " --without-mingle --without-gossip --without-heartbeat"
    return [*PYTHON_COMMAND, "celery", "--quiet", "--app", "tasks.app", "worker", *options.split()]
