"""The campaign list, a campaign's description, and its invitation."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from podium.campaigns import teams
from podium.campaigns.access import can_create_campaigns, get_viewer, query_visible_campaigns
from podium.web.requests import UserRequest


def show_home(request: HttpRequest) -> HttpResponse:
    context = {
        "campaigns": query_visible_campaigns(request.user).prefetch_related("phases__test_sets"),
        "can_create_campaign": can_create_campaigns(request.user),
    }
    return render(request, "campaigns/home.html", context)


def show_campaign(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = get_viewer(request.user, slug)
    phases = viewer.campaign.phases.prefetch_related("test_sets")
    context = {"viewer": viewer, "phases": phases, "tracks": viewer.campaign.tracks.all()}
    return render(request, "campaigns/campaign.html", context)


@login_required
def accept_invitation(request: UserRequest, slug: str, code: str) -> HttpResponse:
    campaign = teams.get_campaign_by_invitation(slug, code)
    if request.method != "POST":
        return render(request, "campaigns/invitation.html", {"target_name": campaign.name})
    teams.admit_guest(campaign=campaign, user=request.user)
    return redirect(campaign)
