"""Creating a campaign, changing its settings and tracks, and deleting its objects."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import ProtectedError

from podium.accounts.models import User
from podium.campaigns import lifecycle
from podium.campaigns.audit import Actor, create_audit_entry, describe_values
from podium.campaigns.exposure import guard_exposure
from podium.campaigns.models import Campaign, Dataset, Phase, TestSet, Track
from podium.campaigns.test_sets import apply_settings
from podium.common.errors import ConflictError


@transaction.atomic
def create_campaign(*, campaign: Campaign, phase_values: Mapping[str, Any], by: User) -> None:
    """Save the validated `campaign`, with its first organizer, track and phase."""
    campaign.save()
    campaign.organizers.add(by)
    campaign.ensure_default_track()
    campaign.phases.create(**phase_values)
    create_audit_entry(campaign, by, "Created the campaign.")


def update_campaign(*, campaign: Campaign, values: Mapping[str, Any], by: Actor) -> None:
    with guard_exposure(campaign):
        campaign.refresh_from_db()
        changes = {
            name: value for name, value in values.items() if getattr(campaign, name) != value
        }
        for name, value in changes.items():
            setattr(campaign, name, value)
        campaign.save(update_fields=list(changes))
        if not values.keys().isdisjoint(("metrics", "cased")):
            apply_settings(campaign=campaign)
        if changes:
            create_audit_entry(campaign, by, f"Set {describe_values(changes)}.")


@transaction.atomic
def update_track(*, track: Track, values: Mapping[str, Any], by: Actor) -> None:
    lifecycle.authorize_track_update(track, values)
    save_named_row(track, values, by)


@transaction.atomic
def save_named_row(row: Phase | Track, values: Mapping[str, Any], by: Actor) -> None:
    """Insert `row` with `values`, or update only those columns, if its name is unique."""
    for name, value in values.items():
        setattr(row, name, value)
    noun = str(row._meta.verbose_name)
    if type(row).objects.filter(campaign=row.campaign, name=row.name).exclude(pk=row.pk).exists():
        raise ConflictError(f"There is already a {noun} called “{row}”.")
    row.save(update_fields=list(values) if row.pk else None)
    if values:
        text = f"{noun.capitalize()} {row}: set {describe_values(values)}."
        create_audit_entry(row.campaign, by, text)


def delete_campaign_object(row: Phase | TestSet | Track | Dataset, *, by: Actor) -> None:
    campaign = row.campaign
    with guard_exposure(campaign):  # deleting a dataset can reset `references_in_dataset`
        if isinstance(row, Phase | TestSet):
            lifecycle.authorize_deletion(row if isinstance(row, Phase) else row.phase)
        try:
            row.delete()
        except ProtectedError as error:
            raise ConflictError(f"{row} has submissions, so it cannot be deleted.") from error
        campaign.ensure_default_track()
        create_audit_entry(campaign, by, f"Deleted the {row._meta.verbose_name} {row}.")
