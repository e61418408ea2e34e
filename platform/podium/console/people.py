"""Teams, their allowances, and co-organizers."""

from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from podium.accounts.models import User
from podium.campaigns import organizers, teams
from podium.campaigns.access import Viewer
from podium.campaigns.models import Allowance, Team
from podium.campaigns.phases import grant_allowance
from podium.console.views import (
    redirect_with_message,
    render_form_page,
    require_organizer,
)
from podium.web.forms import TimestampField, apply_form_atomically
from podium.web.requests import UserRequest, bind_form, build_absolute_url


class OrganizerForm(forms.Form):
    # Not by email address: without verification, any user can register any address.
    username = forms.CharField(label="Add a co-organizer by username")

    def clean_username(self) -> User:
        username, users = self.cleaned_data["username"], User.objects
        # A site created on SQLite may have two usernames that differ only in case.
        user = (
            users.filter(username=username).first()
            or users.filter(username__iexact=username).first()
        )
        if user is None:
            raise forms.ValidationError("Nobody has that username. Ask them to sign up first.")
        return user


class AllowanceForm(forms.ModelForm):
    closes = TimestampField(label="Extended deadline", required=False)

    class Meta:
        model = Allowance
        fields = ["phase", "closes", "extra_submissions"]

    def __init__(self, *args: Any, team: Team) -> None:
        super().__init__(*args)
        phase_field: Any = self.fields["phase"]
        phase_field.queryset, phase_field.empty_label = team.campaign.phases.all(), None


@require_organizer
def manage_people(request: UserRequest, viewer: Viewer) -> HttpResponse:
    campaign, form = viewer.campaign, bind_form(OrganizerForm, request)
    if form.is_valid():
        user = form.cleaned_data["username"]
        organizers.add_organizer(campaign=campaign, user=user, by=request.user)
        return redirect_with_message(request, viewer, "people", f"{user} is now an organizer.")
    participant_teams = campaign.teams.filter(is_baseline=False).annotate(
        submission_count=Count("submissions")
    )
    context = {
        "viewer": viewer,
        "form": form,
        "teams": participant_teams.order_by("approved", "name").prefetch_related(
            "memberships__user", "allowances__phase"
        ),
        "organizers": campaign.organizers.all(),
        "invitation_url": build_absolute_url(
            request, reverse("accept-invitation", args=[campaign.slug, campaign.invitation])
        ),
    }
    return render(request, "console/people.html", context)


@require_POST
@require_organizer
def remove_organizer(request: UserRequest, viewer: Viewer, pk: int) -> HttpResponse:
    user = get_object_or_404(viewer.campaign.organizers, pk=pk)
    organizers.remove_organizer(campaign=viewer.campaign, user=user, by=request.user)
    return redirect_with_message(request, viewer, "people", f"{user} is no longer an organizer.")


@require_POST
@require_organizer
def renew_invitation(request: UserRequest, viewer: Viewer) -> HttpResponse:
    organizers.renew_invitation(campaign=viewer.campaign, by=request.user)
    return redirect_with_message(request, viewer, "people", "The old link no longer works.")


@require_POST
@require_organizer
def set_team_approval(request: UserRequest, viewer: Viewer, pk: int) -> HttpResponse:
    team, is_approved = get_object_or_404(viewer.campaign.teams, pk=pk), "undo" not in request.POST
    teams.set_approval(team=team, approved=is_approved, by=request.user)
    return redirect_with_message(
        request, viewer, "people", f"{team} is {'approved' if is_approved else 'off the boards'}."
    )


@require_POST
@require_organizer
def remove_member(request: UserRequest, viewer: Viewer, pk: int) -> HttpResponse:
    membership = get_object_or_404(viewer.campaign.memberships, pk=pk)
    teams.remove_member(membership=membership, by=request.user)
    return redirect_with_message(
        request, viewer, "people", f"{membership.user} is out of {membership.team}."
    )


@require_organizer
def edit_allowance(request: UserRequest, viewer: Viewer, pk: int) -> HttpResponse:
    team = get_object_or_404(viewer.campaign.teams, pk=pk)
    form = bind_form(AllowanceForm, request, team=team)
    if form.is_valid():
        with apply_form_atomically(form):
            grant_allowance(team=team, by=request.user, **form.cleaned_data)
            return redirect_with_message(request, viewer, "people", f"{team} has its allowance.")
    intro = "This takes the place of any earlier allowance for the same phase."
    return render_form_page(
        request, viewer, form, f"Extension or extra submissions for {team}", intro=intro
    )
