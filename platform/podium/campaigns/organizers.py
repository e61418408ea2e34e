"""Changes to a campaign's organizers and its invitation link."""

from podium.accounts.models import User
from podium.campaigns.audit import create_audit_entry
from podium.campaigns.models import Campaign
from podium.campaigns.validators import generate_secret
from podium.common.errors import ConflictError


def add_organizer(*, campaign: Campaign, user: User, by: User) -> None:
    campaign.organizers.add(user)
    create_audit_entry(campaign, by, f"Made {user} an organizer.")


def remove_organizer(*, campaign: Campaign, user: User, by: User) -> None:
    if user == by:
        raise ConflictError("Ask another organizer to remove you, so that the campaign keeps one.")
    campaign.organizers.remove(user)
    create_audit_entry(campaign, by, f"Removed the organizer {user}.")


def renew_invitation(*, campaign: Campaign, by: User) -> None:
    campaign.invitation = generate_secret()
    campaign.save(update_fields=["invitation"])
    create_audit_entry(campaign, by, "Renewed the invitation link.")
