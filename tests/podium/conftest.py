from datetime import date

import pytest
from django.core.cache import caches

from podium.bundles.importing import import_campaign
from podium.bundles.sources import ZipBundle
from podium.common import clock
from tests.support import example
from tests.support.clients import UserClient


@pytest.fixture
def site(db, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # for speed
    caches["boards"].clear()


@pytest.fixture
def campaign(site):
    bundle = ZipBundle(example.build_bundle(phase="submissions_per_direction = 3"))
    return import_campaign(bundle=bundle).campaign


@pytest.fixture
def phase(campaign):
    return campaign.phases.get()


@pytest.fixture
def test_set(phase):
    return phase.test_sets.get()


@pytest.fixture
def organizer(campaign):
    user_client = UserClient("organizer", campaign, can_organize=True)
    campaign.organizers.add(user_client.user)
    return user_client


@pytest.fixture
def owner(campaign):
    return UserClient("owner", campaign, team="Owners")


@pytest.fixture
def rival(campaign):
    return UserClient("rival", campaign, team="Rivals")


@pytest.fixture
def non_member(campaign):
    return UserClient("non_member", campaign)


@pytest.fixture
def operator(campaign):
    return UserClient("operator", campaign, is_superuser=True, is_staff=True)


@pytest.fixture
def dev_phase(campaign):
    return campaign.phases.create(name="dev", opens=clock.to_opening_time(date(2024, 1, 1)))
