"""Helpers for the site's benchmarks. Run those as modules: python -m benchmarks.site_load DATA"""

import statistics
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from tests.support.example import encode_lines
from tests.support.services import wait_until
from tests.support.site import Site, run_site


def build_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("data", type=lambda text: Path(text).resolve())
    parser.add_argument("--production", action="store_true", help="on PostgreSQL and Redis")
    return parser


@contextmanager
def run_temporary_site(production: bool) -> Iterator[Site]:
    with TemporaryDirectory() as directory:
        site = Site(Path(directory), production=production, PODIUM_UPLOADS_PER_MINUTE="100000")
        with run_site(site):
            yield site


def create_campaign(
    site: Site, slug: str, test_sets: dict[str, tuple[Path, Path]], quota: int = 30_000
) -> None:
    """Import a campaign. `test_sets` maps each direction to its source and reference paths."""
    manifest = f'slug = "{slug}"\nname = "{slug}"\n[[phases]]\nname = "test"\n'
    manifest += f"submissions_per_direction = {quota}\n"
    for direction, (source, reference) in test_sets.items():
        manifest += f'[[test_sets]]\ndirection = "{direction}"\nsource = "{source}"\n'
        manifest += f'references = ["{reference}"]\n'
    (site.directory / "campaign.toml").write_text(manifest)
    site.run_podium("import", "campaign.toml")


def create_teams(site: Site, slug: str, team_count: int) -> list[httpx.Client]:
    names = [f"{slug}-{index}" for index in range(team_count)]
    clients = [site.create_api_client(token, slug) for token in site.create_users(names)]
    for name, client in zip(names, clients, strict=True):
        client.post("team", json={"name": name}).raise_for_status()
    return clients


def upload_output(team: httpx.Client, direction: str, lines: list[str]) -> httpx.Response:
    fields = {"direction": direction, "confirm": True}
    return team.post("submissions", data=fields, files={"file": ("run.txt", encode_lines(lines))})


def wait_until_idle(site: Site, operator_token: str, timeout: float = 3600) -> None:
    client = site.create_api_client(operator_token)

    def is_idle() -> bool:
        lines = client.get(f"{site.url}/metrics").raise_for_status().text.splitlines()
        nonzero_gauges = [
            line for line in lines if line.startswith("podium_jobs") and line[-4:] != " 0.0"
        ]
        assert not any("failed" in line for line in nonzero_gauges), nonzero_gauges
        return not nonzero_gauges

    wait_until(is_idle, timeout, interval=0.2)


def measure_seconds(function: Callable[..., Any], *args: Any) -> float:
    start_time = time.perf_counter()
    result = function(*args)
    if isinstance(result, httpx.Response):
        result.raise_for_status()
    return time.perf_counter() - start_time


def measure_median_ms(function: Callable[..., Any], *args: Any, repeat_count: int = 200) -> float:
    return 1000 * statistics.median(measure_seconds(function, *args) for _ in range(repeat_count))
