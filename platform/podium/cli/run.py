import os
from argparse import ArgumentParser, Namespace

from podium.operations import processes
from podium.startup import start_django


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("role", choices=processes.ROLES)
    parser.add_argument("--host", default="127.0.0.1", help="for web")
    parser.add_argument("--port", type=int, default=8000, help="for web")
    parser.add_argument("--workers", type=int, help="how many processes to fork")


def run_command(arguments: Namespace) -> None:
    role = arguments.role
    worker_count = arguments.workers or processes.get_default_worker_count(role)
    if role == "scheduler":
        start_django()
        from podium.jobs.sweeper import run_sweeper  # models load only once Django has started

        run_sweeper()
    # The processes already use every core, and NumPy's own threads would only contend with them.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would load every view into each worker
    if role == "web":
        command = processes.build_web_command(arguments.host, arguments.port, worker_count)
    else:
        command = processes.build_worker_command(role, worker_count)
    os.execv(command[0], command)
