"""Cached pages are keyed on `Campaign.revision`, which changes whenever a board may change."""

from typing import Any

from django.db.models import Model
from django.db.models.signals import m2m_changed, post_save, pre_delete

from podium.campaigns.models import Campaign, Membership, Phase, Team, TestSet, Track
from podium.campaigns.validators import generate_secret


def invalidate_cache(campaign_id: int) -> None:
    Campaign.objects.filter(pk=campaign_id).update(revision=generate_secret())


def invalidate_on_change(instance: Model, **_: Any) -> None:
    """A signal receiver, so that edits in the admin or a shell also invalidate the cache."""
    campaign = instance if isinstance(instance, Campaign) else getattr(instance, "campaign", None)
    if campaign is not None:
        invalidate_cache(campaign.pk)


def invalidate_on_role_change(instance: Model, **_: Any) -> None:
    campaigns = Campaign.objects.all()  # when edited from the user's side, any may be affected
    if isinstance(instance, Campaign):
        campaigns = campaigns.filter(pk=instance.pk)
    campaigns.update(revision=generate_secret())


for model in (Campaign, Phase, Track, Team, Membership, TestSet):
    post_save.connect(invalidate_on_change, sender=model)
    pre_delete.connect(invalidate_on_change, sender=model)
for relation in (Campaign.organizers, Campaign.guests):
    m2m_changed.connect(invalidate_on_role_change, sender=relation.through)
