"""Runs a baseline in a temporary directory, with the `podium` commands that participants use."""

import os
import re
import shlex
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings

from evaluation.corpus import File
from evaluation.processes import run_process
from podium.baselines.models import Baseline

MAX_LOG_LENGTH = 20_000
_PROGRESS_PATTERN = re.compile(r"^\[\s*(\d{1,3})%\]", re.MULTILINE)


class BaselineCancelled(Exception):
    """The baseline left the running state while its job was in progress."""


class CommandRunner:
    def __init__(self, baseline: Baseline, directory: Path) -> None:
        self.directory = directory
        self.commands: list[str] = []
        self._running_baseline = Baseline.objects.filter(
            pk=baseline.pk, state=Baseline.State.RUNNING
        )
        self._log_path = directory / "log.txt"
        self._deadline = time.monotonic() + settings.BASELINE_TIME_LIMIT

    def write_file(self, file: File) -> str:
        path = self.directory / file.name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.data)
        return file.name

    def write_log(self, line: str) -> None:
        with self._log_path.open("a") as log:
            print(line, file=log)
        self._report_progress()

    def run_podium(self, arguments: Sequence[str], *, stdin: str = "", stdout: str = "") -> File:
        """Run `podium` with `arguments` until it exits, and return its standard output."""
        self.commands.append(format_command(arguments, stdin=stdin, stdout=stdout))
        self.write_log(f"$ {self.commands[-1]}")
        output_path = self.directory / (stdout or "stdout.txt")
        with (
            (self.directory / stdin if stdin else Path(os.devnull)).open("rb") as stdin_file,
            output_path.open("wb") as stdout_file,
            self._log_path.open("ab") as log,
        ):
            run_process(
                [sys.executable, "-P", "-m", "podium", *arguments],
                name="The command",
                timeout=round(self._deadline - time.monotonic()),
                poll=self._report_progress,
                poll_interval=1,
                new_group=False,  # so that stopping the worker's group stops it too
                cwd=self.directory,
                stdin=stdin_file,
                stdout=stdout_file,
                stderr=log,
            )
        return File(output_path.name, output_path.read_bytes())

    def _report_progress(self) -> None:
        log = self._log_path.read_text(errors="replace")[-MAX_LOG_LENGTH:].replace("\0", "")
        progress = int(["0", *_PROGRESS_PATTERN.findall(log)][-1])
        if not self._running_baseline.update(log=log, progress=progress):
            raise BaselineCancelled


def format_command(arguments: Sequence[str], *, stdin: str = "", stdout: str = "") -> str:
    redirections = (f" < {stdin}" if stdin else "") + (f" > {stdout}" if stdout else "")
    return shlex.join(["podium", *arguments]) + redirections
