import os
from argparse import ArgumentParser, Namespace

from podium.operations.supervisor import require_free_port, supervise_roles
from podium.startup import start_django

HOST = "127.0.0.1"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000)


def run_command(arguments: Namespace) -> None:
    require_free_port(HOST, arguments.port)
    # The examples and their login must never be written to a production site's services.
    for name in (
        "DATABASE_URL",
        "CELERY_BROKER_URL",
        "EMAIL_URL",
        "PODIUM_URL",
        "PODIUM_S3_BUCKET",
    ):
        os.environ.pop(name, None)
    os.environ.setdefault("PODIUM_DATA", "podium-demo")
    start_django(migrate=True)
    from podium.demo.loading import load_demo  # models load only once Django has started

    username, password = load_demo()
    lines = [
        f"Podium is running at http://{HOST}:{arguments.port}/",
        f"Organizer login: {username}",
        f"Password: {password}",
        "On the first start, scores appear once the kernels are compiled. Ctrl-C stops everything.",
    ]
    supervise_roles(
        host=HOST, port=arguments.port, on_ready=lambda: print("\n".join(lines), flush=True)
    )
