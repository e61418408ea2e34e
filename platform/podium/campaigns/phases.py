"""Changes to a phase. `podium.leaderboards.publication` publishes one."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db import transaction

from podium.accounts.models import User
from podium.campaigns import lifecycle
from podium.campaigns.audit import Actor, create_audit_entry, describe_values
from podium.campaigns.exposure import guard_exposure
from podium.campaigns.models import Phase, Team
from podium.campaigns.setup import save_named_row

SETTINGS = ("opens", "closes", "submissions_per_direction", "submissions_per_day", "visibility")


def update_phase(*, phase: Phase, values: Mapping[str, Any], by: Actor) -> None:
    """Set the name or any of `SETTINGS`. The other columns keep their stored values."""
    with transaction.atomic():
        lifecycle.authorize_phase_update(phase, values)
        save_named_row(phase, values, by)


def release_references(*, phase: Phase, by: User | None) -> None:
    with guard_exposure(phase.campaign):
        lifecycle.authorize_reference_release(phase)
        if not phase.references_released:
            phase.references_released = True
            phase.save(update_fields=["references_released"])
            create_audit_entry(phase.campaign, by, f"Released the references of {phase}.")


@transaction.atomic
def grant_allowance(
    *, team: Team, phase: Phase, closes: datetime | None, extra_submissions: int, by: User
) -> None:
    lifecycle.authorize_allowance(phase)
    values = {"closes": closes, "extra_submissions": extra_submissions}
    team.allowances.update_or_create(phase=phase, defaults=values)
    description = describe_values({"phase": phase} | values)
    create_audit_entry(phase.campaign, by, f"Granted {team}: {description}.")
