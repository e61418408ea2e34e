"""Running a child process under a timeout, and terminating all of its descendants."""

import os
import signal
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

from evaluation.errors import InputError

_TERMINATION_SECONDS = 5


def run_process(
    command: Sequence[str],
    *,
    name: str,
    timeout: float,
    poll: Callable[[], None],
    poll_interval: float,
    new_group: bool = True,
    **popen_options: Any,
) -> None:
    """Raise `InputError`, which calls the process `name`, unless it exits with status 0 in time.

    `poll` is called every `poll_interval` seconds and after the exit, and may raise to cancel.
    Without `new_group`, the process gets the signals that are sent to the caller's group.
    """
    deadline = monotonic() + timeout
    started: list[subprocess.Popen[bytes]] = []
    try:
        with _defer_signal_handlers():  # an exception inside `Popen` would orphan the process
            try:
                process_group = 0 if new_group else None
                process = subprocess.Popen(command, process_group=process_group, **popen_options)
            except OSError as error:
                raise InputError(f"Cannot start {name}: {error.strerror}.") from None
            started.append(process)
        while process.returncode is None:
            if monotonic() > deadline:
                raise InputError(f"{name} was stopped at its time limit of {timeout:g} s.")
            with suppress(subprocess.TimeoutExpired):
                process.wait(poll_interval)
            poll()
    finally:
        stop_process_groups(started, _TERMINATION_SECONDS)
    if process.returncode:
        raise InputError(f"{name} failed with exit status {process.returncode}.")


def stop_process_groups(leaders: Sequence[subprocess.Popen[bytes]], timeout: float) -> None:
    """Send SIGTERM first, so that a leader can stop the groups that it started, then SIGKILL."""
    deadline = monotonic() + timeout
    for leader in leaders:
        _signal_group(leader, signal.SIGTERM)
    try:
        for leader in leaders:
            with suppress(subprocess.TimeoutExpired):
                leader.wait(max(0, deadline - monotonic()))
    finally:
        for leader in leaders:
            _signal_group(leader, signal.SIGKILL)
            leader.wait()


def _signal_group(leader: subprocess.Popen[bytes], signal_number: int) -> None:
    try:
        os.killpg(leader.pid, signal_number)
    except ProcessLookupError, PermissionError:  # it leads no group, or has exited
        leader.send_signal(signal_number)


@contextmanager
def _defer_signal_handlers() -> Iterator[None]:
    """Run Python's handlers after the block. A signal mask would be inherited by the child."""
    is_main_thread = threading.current_thread() is threading.main_thread()
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, frame: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        if is_main_thread and callable(signal.getsignal(number))
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for received_number in received:
            signal.raise_signal(received_number)
