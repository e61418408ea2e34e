from typing import Any

from django.utils import timezone
from ninja import Field, Router, Schema, Status

from podium.api.auth import ApiRequest
from podium.api.schemas import CampaignSummary, TeamOut, add_error_responses
from podium.api.validation import validate_form
from podium.campaigns import teams
from podium.campaigns.access import get_viewer
from podium.submissions.quota import Quota, compute_all_quotas
from podium.web.team_forms import TeamForm

router = Router(tags=["teams"])


class NewTeam(Schema):
    name: str


class Invitation(Schema):
    invitation: str = Field(pattern="^[0-9a-f]{32}$", description="The last part of the link.")


@router.get("/{slug:slug}/team", response=add_error_responses({200: TeamOut}))
def get_team(request: ApiRequest, slug: str) -> Any:
    """Your team, with its deadlines and what is left of its quota."""
    viewer = get_viewer(request.auth, slug)
    team = viewer.require_team()
    quotas = compute_all_quotas(team, list(viewer.query_test_sets()), at=timezone.now())
    return {
        "name": team.name,
        "approved": team.approved,
        "invitation": team.invitation,
        "members": sorted(team.memberships.values_list("user__username", flat=True)),
        "quotas": [_serialize_quota(quota) for quota in quotas],
    }


@router.post("/{slug:slug}/team", response=add_error_responses({201: TeamOut}))
def create_team(request: ApiRequest, slug: str, body: NewTeam) -> Any:
    campaign = get_viewer(request.auth, slug).campaign
    teams.create_team(
        campaign=campaign, user=request.auth, **validate_form(TeamForm(body.dict())).cleaned_data
    )
    return Status(201, get_team(request, slug))


@router.delete("/{slug:slug}/team", response=add_error_responses({204: None}))
def leave_team(request: ApiRequest, slug: str) -> Any:
    membership = get_viewer(request.auth, slug).require_team().memberships.get(user=request.auth)
    teams.remove_member(membership=membership, by=request.auth)
    return Status(204, None)


@router.post("/{slug:slug}/team/join", response=add_error_responses({200: TeamOut}))
def join_team(request: ApiRequest, slug: str, body: Invitation) -> Any:
    teams.join_team(team=teams.get_team_by_invitation(slug, body.invitation), user=request.auth)
    return get_team(request, slug)


@router.post("/{slug:slug}/team/invitation", response=add_error_responses({200: TeamOut}))
def renew_invitation(request: ApiRequest, slug: str) -> Any:
    teams.renew_invitation(team=get_viewer(request.auth, slug).require_team())
    return get_team(request, slug)


@router.post("/{slug:slug}/join", response=add_error_responses({200: CampaignSummary}))
def accept_invitation(request: ApiRequest, slug: str, body: Invitation) -> Any:
    """Enter an invitation-only campaign."""
    campaign = teams.get_campaign_by_invitation(slug, body.invitation)
    teams.admit_guest(campaign=campaign, user=request.auth)
    return campaign


def _serialize_quota(quota: Quota) -> dict[str, Any]:
    return {
        "phase": quota.test_set.phase.name,
        "direction": quota.test_set.direction,
        "combination": quota.is_combination,
        "closes": quota.closes_at,
        "left": quota.remaining_count,
        "left_today": quota.remaining_today_count,
        "resets": quota.resets_at,
        "refusal": quota.refusal,
    }
