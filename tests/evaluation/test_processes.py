import signal
import subprocess

import pytest

from evaluation.processes import run_process


def test_a_signal_during_the_start_still_stops_the_process(monkeypatch):
    start_process, processes = subprocess.Popen, []

    def start_and_signal(*arguments, **options):
        processes.append(start_process(*arguments, **options))
        signal.raise_signal(signal.SIGTERM)
        return processes[0]

    monkeypatch.setattr(subprocess, "Popen", start_and_signal)
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_process(["sleep", "30"], name="sleep", timeout=60, poll=list, poll_interval=1)
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
    assert processes[0].returncode == -signal.SIGTERM
