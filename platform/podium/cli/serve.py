from argparse import ArgumentParser, Namespace

from django.conf import settings
from django.contrib.auth import get_user_model

from podium.operations.supervisor import require_free_port, supervise_roles
from podium.startup import start_django


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on; see also PODIUM_URL"
    )


def run_command(arguments: Namespace) -> None:
    require_free_port(arguments.host, arguments.port)
    start_django(migrate=True)
    lines = [
        f"Podium is running at {settings.SITE_URL or f'http://127.0.0.1:{arguments.port}'}/",
        f"Its data is in {settings.DATA_DIRECTORY}. Ctrl-C stops everything.",
    ]
    if not get_user_model().objects.filter(is_superuser=True).exists():
        lines.append("To make the operator's account, run: podium manage createsuperuser")
    supervise_roles(
        host=arguments.host,
        port=arguments.port,
        on_ready=lambda: print("\n".join(lines), flush=True),
    )
