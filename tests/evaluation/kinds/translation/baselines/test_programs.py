import sys
from contextlib import suppress

import psutil
import pytest

from evaluation.errors import InputError
from evaluation.kinds.translation.baselines import programs
from evaluation.kinds.translation.baselines.programs import filter_lines


def test_input_larger_than_a_pipe_buffer_is_filtered():
    lines = ["año $(x) 'y'", ""] * 20_000
    assert filter_lines(["cat"], lines, timeout=60) == lines


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["/no/such/decoder"], "^Cannot start decoder: No such file"),
        (["false"], "failed with exit status 1"),
        (["head", "-1"], "wrote 1 lines for 2 lines"),
        (["printf", r"\377\n\n"], "not UTF-8"),
    ],
)
def test_program_failure_raises_input_error(command, message):
    with pytest.raises(InputError, match=message):
        filter_lines(command, ["a", "b"], timeout=60)


def test_output_is_limited(monkeypatch):
    monkeypatch.setattr(programs, "MAX_FILE_BYTES", 100)
    with pytest.raises(InputError, match="more than the limit"):
        filter_lines([sys.executable, "-c", "print('a' * 200)"], ["a"], timeout=60)


def test_timeout_terminates_the_program():
    with pytest.raises(InputError, match=r"time limit of 0\.2 s"):
        filter_lines(["sleep", "600"], ["a"], timeout=0.2)


def test_no_child_of_a_program_is_left_running():
    [child_pid] = filter_lines(["sh", "-c", "sleep 600 & echo $!"], ["a"], timeout=60)
    with suppress(psutil.NoSuchProcess):
        _, alive = psutil.wait_procs([psutil.Process(int(child_pid))], timeout=2)
        assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
