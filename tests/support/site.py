"""A site of real processes: `podium serve`, or the commands of docker-compose.yml."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
import yaml

from tests.support.services import Services, find_free_port, is_listening, wait_until

COMPOSE_FILE = Path(__file__).parents[2] / "docker-compose.yml"
PODIUM_COMMAND = os.environ.get("PODIUM_COMMAND", str(Path(sys.executable).with_name("podium")))
PASSWORD = "a pass phrase for tests"
_CREATE_USERS_SCRIPT = """
import json
from django.contrib.auth.hashers import make_password
from podium.accounts.models import User
from podium.accounts.tokens import issue_token
password = make_password({password!r})
users = [User.objects.create(username=name, password=password, **{fields}) for name in {names}]
print(json.dumps([issue_token(user=user, name="tests") for user in users]))
"""


class Site:
    def __init__(self, directory: Path, *, production: bool = False, **variables: str) -> None:
        self.directory, self.data, self.port = directory, directory / "data", find_free_port()
        self.url, self.log = f"http://127.0.0.1:{self.port}", directory / "site.log"
        self.services = Services() if production else None
        excluded_prefixes = ("PODIUM_", "DATABASE_URL", "CELERY_", "EMAIL_URL", "DJANGO_")
        self.environment = {
            k: v for k, v in os.environ.items() if not k.startswith(excluded_prefixes)
        }
        self.environment |= {"PODIUM_DATA": str(self.data), **variables}
        self.environment |= self.services.environment if self.services else {}
        self.processes: list[subprocess.Popen[bytes]] = []

    def run(self, *arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
        command = [PODIUM_COMMAND, *map(str, arguments)]
        options = {"env": self.environment, "cwd": self.directory} | options
        return subprocess.run(command, capture_output=True, text=True, **options)

    def run_podium(self, *arguments: object) -> str:
        process = self.run(*arguments)
        assert process.returncode == 0, process.stderr
        return process.stdout

    def run_python(self, code: str) -> str:
        return self.run_podium("manage", "shell", "--no-imports", "--command", code)

    def spawn_process(self, *arguments: str) -> None:
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [PODIUM_COMMAND, *arguments],
                env=self.environment,
                cwd=self.directory,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)

    def start(self, command: str = "serve") -> None:
        if self.services:
            self._start_compose_services()
        else:
            self.spawn_process(command, "--port", str(self.port))
        wait_until(lambda: is_listening(self.port) or self.processes[0].poll() is not None)
        assert httpx.get(f"{self.url}/health", timeout=120).is_success

    def _start_compose_services(self) -> None:
        services = yaml.safe_load(COMPOSE_FILE.read_text())["services"]
        self.run_podium(*shlex.split(services["migrate"]["command"])[1:])
        for name in ("web", "scoring", "baselines", "scheduler"):
            command = services[name]["command"].replace("0.0.0.0", "127.0.0.1")
            for _ in range(services[name].get("deploy", {}).get("replicas", 1)):
                self.spawn_process(*shlex.split(command.replace("8000", str(self.port)))[1:])

    def list_processes(self, argument: str = "") -> list[psutil.Process]:
        """Return the site's processes that have `argument` in their command line."""
        parents = [psutil.Process(child.pid) for child in self.processes if child.poll() is None]
        matches = []
        for process in [*parents, *(c for p in parents for c in p.children(recursive=True))]:
            with suppress(psutil.NoSuchProcess):
                if not argument or argument in process.cmdline():
                    matches.append(process)
        return matches

    def kill(self, argument: str) -> None:
        """Send SIGKILL to a role. In production, restart it as Docker's restart policy would."""
        targets = self.list_processes(argument)
        assert targets
        for target in targets:
            with suppress(psutil.NoSuchProcess):
                target.kill()
        for process in list(self.processes):
            if process.pid in {target.pid for target in targets}:
                process.wait()
                self.processes.remove(process)
                self.spawn_process(*process.args[1:])  # type: ignore[index, arg-type]

    def stop(self) -> None:
        for process in self.list_processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        for process in self.processes:
            process.wait()
        if self.services:
            self.services.stop()

    def create_users(self, names: list[str], **fields: object) -> list[str]:
        code = _CREATE_USERS_SCRIPT.format(password=PASSWORD, names=names, fields=fields)
        return json.loads(self.run_python(code))

    def create_api_client(self, token: str = "", slug: str = "") -> httpx.Client:
        base = f"{self.url}/api/v1/" + (f"campaigns/{slug}/" if slug else "")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # There is no TLS here, and loading certificates for each of 150 clients takes seconds.
        return httpx.Client(base_url=base, headers=headers, timeout=120, verify=False)

    def sign_in(self, name: str, password: str = PASSWORD) -> httpx.Client:
        web = httpx.Client(base_url=self.url, timeout=120)
        assert post_form(web, "/accounts/login/", login=name, password=password).is_redirect
        return web


def post_form(web: httpx.Client, path: str, **fields: str) -> httpx.Response:
    web.get(path)
    return web.post(path, data=fields | {"csrfmiddlewaretoken": web.cookies["csrftoken"]})


@contextmanager
def run_site(site: Site, command: str = "serve") -> Iterator[Site]:
    try:
        site.start(command)
        yield site
    finally:
        site.stop()
