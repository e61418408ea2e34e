"""A site of real processes on loopback: embedded, or as in production if DATABASE_URL is set."""

import os

import pytest

from tests.support import example
from tests.support.site import Site, run_site


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    live_site = Site(
        tmp_path_factory.mktemp("site"),
        production="DATABASE_URL" in os.environ,
        PODIUM_UPLOADS_PER_MINUTE="100000",
        PODIUM_JOB_STALE_SECONDS="5",
    )
    with run_site(live_site):
        [live_site.operator] = live_site.create_users(
            ["operator"], is_superuser=True, is_staff=True
        )
        yield live_site
    print(live_site.log.read_text()[-5000:])


@pytest.fixture
def slug(request):
    return request.node.name.replace("_", "-").replace("[", "-").strip("]")[-40:].strip("-")


@pytest.fixture
def team(site, slug):
    """The API client of the only team in a new campaign."""
    bundle = example.build_bundle(slug, phase="submissions_per_direction = 1000")
    site.create_api_client(site.operator).post(
        "imports", files={"bundle": bundle.data}
    ).raise_for_status()
    with site.create_api_client(site.operator, slug) as client:
        client.post("team", json={"name": "Steady"}).raise_for_status()
        yield client
