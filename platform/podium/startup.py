"""Django initialization, for entry points that must set environment variables first."""

import os
from collections.abc import Sequence

import django
from django.core.management import call_command, execute_from_command_line

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "podium.settings")


def start_django(*, migrate: bool = False) -> None:
    django.setup()
    if migrate:
        call_command("migrate", verbosity=0)


def run_management_command(argv: Sequence[str]) -> None:
    execute_from_command_line(list(argv))
