from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from podium.accounts.models import User
from podium.campaigns.audit import Actor, create_audit_entry
from podium.campaigns.exposure import guard_exposure
from podium.campaigns.lifecycle import lock_campaign
from podium.campaigns.models import Campaign, Membership, Team
from podium.campaigns.models.team import BASELINE_TEAM, fold_name
from podium.campaigns.validators import generate_secret
from podium.common.errors import ConflictError
from podium.common.mail import send_notification


def _query_non_draft_campaigns() -> QuerySet[Campaign]:
    return Campaign.objects.exclude(access=Campaign.Access.DRAFT)


def get_campaign_by_invitation(slug: str, code: str) -> Campaign:
    return get_object_or_404(_query_non_draft_campaigns(), slug=slug, invitation=code)


def get_team_by_invitation(slug: str, code: str) -> Team:
    """A team's invitation also grants access to an invitation-only campaign."""
    return get_object_or_404(
        Team, campaign__in=_query_non_draft_campaigns().filter(slug=slug), invitation=code
    )


def admit_guest(*, campaign: Campaign, user: User) -> None:
    campaign.guests.add(user)
    create_audit_entry(campaign, user, "Accepted an invitation to the campaign.")


@transaction.atomic
def create_team(*, campaign: Campaign, user: User, name: str) -> Team:
    if fold_name(name) == fold_name(BASELINE_TEAM):
        raise ConflictError(f"“{BASELINE_TEAM}” is kept for the organizers' reference systems.")
    try:
        team = campaign.teams.create(name=name, approved=not campaign.approve_teams)
    except IntegrityError as error:
        raise ConflictError(
            f"There is already a team called “{name}”. Ask it for an invitation link."
        ) from error
    join_team(team=team, user=user)
    return team


@transaction.atomic
def join_team(*, team: Team, user: User) -> None:
    membership, is_created = Membership.objects.get_or_create(
        campaign=team.campaign, user=user, defaults={"team": team}
    )
    if membership.team != team:
        raise ConflictError(f"You are already in {membership.team}, and can be in one team only.")
    if is_created:
        create_audit_entry(team.campaign, user, f"Joined the team {team}.")


@transaction.atomic
def remove_member(*, membership: Membership, by: User) -> None:
    lock_campaign(membership.campaign)
    team = Team.objects.select_for_update().get(pk=membership.team_id)
    # Otherwise a user could reset the quota by creating a new team.
    if by == membership.user and team.submissions.filter(upload__user=by).exists():
        raise ConflictError(
            "You have submitted for this team, so only an organizer can take you out."
        )
    membership.delete()
    renew_invitation(team=team)
    create_audit_entry(team.campaign, by, f"Took {membership.user} out of the team {team}.")


def renew_invitation(*, team: Team) -> None:
    team.invitation = generate_secret()
    team.save(update_fields=["invitation"])


def invite_by_mail(*, team: Team, by: User, address: str, link: str) -> None:
    text = f"{by} invites you to the team {team} in {team.campaign}.\n\nJoin it here: {link}\n"
    send_notification([address], f"Invitation to the team {team}", text)


@transaction.atomic
def set_approval(*, team: Team, approved: bool, by: Actor) -> None:
    """Published boards are not affected."""
    with guard_exposure(team.campaign):  # approval relists outputs in combination archives
        team.approved = approved
        team.save(update_fields=["approved"])
    create_audit_entry(
        team.campaign, by, f"{'Approved' if approved else 'Suspended'} the team {team}."
    )
    if approved:
        send_notification(
            team.list_email_addresses(),
            f"{team} is approved",
            f"{team} now takes part in {team.campaign}.",
        )


def get_or_create_baseline_team(campaign: Campaign) -> Team:
    return campaign.teams.get_or_create(is_baseline=True, defaults={"name": BASELINE_TEAM})[0]
