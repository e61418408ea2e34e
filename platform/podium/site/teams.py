from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from podium.accounts.rates import count_upload
from podium.campaigns import teams
from podium.campaigns.access import get_viewer
from podium.web.forms import capture_form_errors
from podium.web.requests import UserRequest, bind_form, build_absolute_url
from podium.web.team_forms import TeamForm


class InvitationForm(forms.Form):
    address = forms.EmailField(label="Invite by mail")


@login_required
def show_team(request: UserRequest, slug: str) -> HttpResponse:
    viewer = get_viewer(request.user, slug)
    if viewer.team is None:
        form = bind_form(TeamForm, request)
        if form.is_valid():
            with capture_form_errors(form):
                teams.create_team(campaign=viewer.campaign, user=request.user, **form.cleaned_data)
                return redirect("dashboard", slug)
        return render(request, "campaigns/new_team.html", {"viewer": viewer, "form": form})
    invitation_url = build_absolute_url(
        request, reverse("join-team", args=[slug, viewer.team.invitation])
    )
    invitation_form = bind_form(InvitationForm, request)
    if settings.SENDS_MAIL and invitation_form.is_valid():
        count_upload(request.user)  # the upload rate limit also prevents spam from this form
        teams.invite_by_mail(
            team=viewer.team, by=request.user, link=invitation_url, **invitation_form.cleaned_data
        )
        messages.success(request, "The invitation is on its way.")
        return redirect("team", slug)
    context = {
        "viewer": viewer,
        "invitation_url": invitation_url,
        "form": invitation_form if settings.SENDS_MAIL else None,
        "memberships": viewer.team.memberships.select_related("user").order_by("pk"),
    }
    return render(request, "campaigns/team.html", context)


@login_required
def join_team(request: UserRequest, slug: str, code: str) -> HttpResponse:
    team = teams.get_team_by_invitation(slug, code)
    if request.method != "POST":
        target_name = f"the team {team} in {team.campaign}"
        return render(request, "campaigns/invitation.html", {"target_name": target_name})
    teams.join_team(team=team, user=request.user)
    return redirect("dashboard", slug)


@login_required
@require_POST
def renew_invitation(request: UserRequest, slug: str) -> HttpResponse:
    teams.renew_invitation(team=get_viewer(request.user, slug).require_team())
    messages.success(request, "The old link no longer works.")
    return redirect("team", slug)


@login_required
@require_POST
def leave_team(request: UserRequest, slug: str) -> HttpResponse:
    team = get_viewer(request.user, slug).require_team()
    teams.remove_member(membership=team.memberships.get(user=request.user), by=request.user)
    return redirect("home")
