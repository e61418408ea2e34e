"""Searching, hiding and disqualifying submissions."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from podium.campaigns.access import Viewer
from podium.campaigns.models.team import fold_name
from podium.console.views import redirect_with_message, render_form_page, require_organizer
from podium.submissions import changes
from podium.submissions.listing import (
    build_submission_entries,
    get_visible_submission,
    query_campaign_submissions,
)
from podium.submissions.models import Submission
from podium.web.forms import capture_form_errors
from podium.web.requests import UserRequest, bind_form

PAGE_SIZE = 50


class ModerationForm(forms.Form):
    status = forms.ChoiceField(
        choices=[
            (Submission.Status.HIDDEN, "Hidden: off the board"),
            (
                Submission.Status.DISQUALIFIED,
                "Disqualified: named under the board, with the reason",
            ),
            (Submission.Status.ACTIVE, "Active: back on the board"),
        ]
    )
    reason = Submission._meta.get_field("reason").formfield(
        required=True, help_text="The team sees this."
    )


@require_organizer
def search_submissions(request: UserRequest, viewer: Viewer) -> HttpResponse:
    search_text = request.GET.get("q", "")
    search_filter = (
        Q(team__name_key__contains=fold_name(search_text))
        | Q(system__icontains=search_text)
        | Q(test_set__direction=search_text)
    )
    submissions = query_campaign_submissions(viewer).filter(search_filter)
    page = Paginator(submissions, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "viewer": viewer,
        "page": page,
        "entries": build_submission_entries(viewer, page),
        "search_text": search_text,
    }
    return render(request, "console/submissions.html", context)


@require_organizer
def moderate_submission(request: UserRequest, viewer: Viewer, pk: int) -> HttpResponse:
    submission, form = get_visible_submission(viewer, pk), bind_form(ModerationForm, request)
    if form.is_valid():
        with capture_form_errors(form):
            changes.moderate_submission(submission=submission, by=request.user, **form.cleaned_data)
            return redirect_with_message(
                request, viewer, "submissions", f"{submission} is {submission.status}."
            )
    return render_form_page(request, viewer, form, f"Hide or disqualify {submission}")
