import secrets
from datetime import timedelta
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from podium.accounts.models import User
from podium.baselines.availability import start_baseline
from podium.bundles.importing import import_campaign
from podium.bundles.sources import MANIFEST_FILENAME, DirectoryBundle
from podium.campaigns.models import Campaign
from podium.submissions.release import release_outputs

DEMO_DATA_DIRECTORY = Path(__file__).parent / "data"
# Directory name by campaign slug, in the reverse of the home page's order.
EXAMPLE_DIRECTORIES = {
    "example-quality": "quality",
    "example-segmentation": "segmentation",
    "example-combination": "combination",
    "example": "translation",
}
USERNAME = "demo-organizer"


def load_demo() -> tuple[str, str]:
    """Import the missing examples, and return the organizer's username and new password."""
    password = secrets.token_urlsafe(12)
    organizer, _ = User.objects.get_or_create(
        username=USERNAME, defaults={"is_staff": True, "is_superuser": True}
    )
    organizer.set_password(password)
    organizer.save()
    for slug, directory_name in EXAMPLE_DIRECTORIES.items():
        if not Campaign.objects.filter(slug=slug).exists():
            with transaction.atomic():
                imported = import_campaign(
                    bundle=DirectoryBundle(
                        DEMO_DATA_DIRECTORY / directory_name / MANIFEST_FILENAME
                    ),
                    by=organizer,
                )
                if directory_name == "combination":
                    _start_combination_round(imported.campaign, organizer)
    return USERNAME, password


def _start_combination_round(campaign: Campaign, by: User) -> None:
    phase = campaign.phases.get()
    release_outputs(phase=phase, dev=None, closes=timezone.now() + timedelta(days=365), by=by)
    for system in ("combination-mbr", "combination-network"):
        start_baseline(test_set=phase.test_sets.get(), system=system, by=by)
