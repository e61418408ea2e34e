"""Running all of a site's processes from one terminal."""

import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

from evaluation.errors import InputError
from evaluation.processes import stop_process_groups
from podium.operations.processes import PYTHON_COMMAND, ROLES

SHUTDOWN_TIMEOUT_SECONDS = 6


def require_free_port(host: str, port: int) -> None:
    try:
        socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Try --port."
        ) from error


def supervise_roles(*, host: str, port: int, on_ready: Callable[[], None]) -> None:
    """Start every role, restart any that exits, and stop them all on SIGINT, SIGTERM or SIGHUP."""
    is_stopping, is_ready = False, False

    def request_shutdown(signal_number: int, frame: FrameType | None) -> None:
        nonlocal is_stopping
        is_stopping = True

    def start_role(role: str) -> subprocess.Popen[bytes]:
        command = [*PYTHON_COMMAND, "podium", "run", role, "--host", host, "--port", str(port)]
        # A separate process group lets one signal reach the role's children too.
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, process_group=0)

    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, request_shutdown)
    processes = {role: start_role(role) for role in ROLES}
    try:
        while not is_stopping:
            for role, process in processes.items():
                if process.poll() is not None:
                    print(f"The {role} process stopped. Starting it again.", file=sys.stderr)
                    stop_process_groups([process], timeout=0)
                    time.sleep(1)
                    processes[role] = start_role(role)
            if not is_ready and (is_ready := _is_listening(host, port)):
                on_ready()
            time.sleep(0.1)
    finally:
        # A job that is interrupted here is claimed again at the next start.
        stop_process_groups(list(processes.values()), SHUTDOWN_TIMEOUT_SECONDS)


def _is_listening(host: str, port: int) -> bool:
    with suppress(OSError), socket.create_connection((host, port), timeout=1):
        return True
    return False
