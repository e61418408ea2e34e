"""Private PostgreSQL and Redis servers on loopback, which tests can stop and start."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def wait_until[T](
    condition: Callable[[], T | None], seconds: float = 300, interval: float = 0.1
) -> T:
    """The default timeout allows for the kernels' first compilation on a slow machine."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} seconds.")
        time.sleep(interval)
    return result


class Services:
    def __init__(self) -> None:
        self.directory = Path(tempfile.mkdtemp(prefix="podium-services-"))
        self.user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL will not run as root
        if self.user:
            shutil.chown(self.directory, self.user)
        postgres_port, self.redis_port = find_free_port(), find_free_port()
        self.environment = {
            "DATABASE_URL": f"postgres://podium@127.0.0.1:{postgres_port}/postgres",
            "CELERY_BROKER_URL": f"redis://127.0.0.1:{self.redis_port}/0",
        }
        self.run_pg_ctl("initdb", "--options", "--username podium --auth trust --encoding UTF8")
        self.run_pg_ctl(
            "start", "--options", f"-h 127.0.0.1 -p {postgres_port} -k {self.directory}"
        )
        self.start_redis()

    def run_pg_ctl(self, *arguments: str) -> None:
        program = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
        command = [str(program), *arguments, "--pgdata", "data", "--log", "log", "--wait"]
        subprocess.run(
            command, cwd=self.directory, user=self.user, check=True, stdout=subprocess.DEVNULL
        )

    def start_redis(self) -> None:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.redis_port)]
        self.redis = subprocess.Popen([*command, "--save", ""], stdout=subprocess.DEVNULL)
        wait_until(lambda: is_listening(self.redis_port))

    def kill_redis(self) -> None:
        """Persistence is off, so this also deletes its data."""
        self.redis.kill()
        self.redis.wait()

    def stop(self) -> None:
        self.kill_redis()
        self.run_pg_ctl("stop", "--mode", "immediate")
        shutil.rmtree(self.directory)


if __name__ == "__main__":  # runs a command with the services in its environment
    services = Services()
    try:
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | services.environment).returncode)
    finally:
        services.stop()
