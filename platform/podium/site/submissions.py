"""A team's dashboard, and the page and actions of one submission."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from podium.campaigns.access import get_viewer
from podium.campaigns.lifecycle import get_primary_change_refusal
from podium.submissions import changes
from podium.submissions.intake import query_unconfirmed_uploads
from podium.submissions.listing import (
    build_submission_entries,
    get_own_submission,
    get_visible_submission,
    list_cleanup_examples,
    load_original_file,
    query_campaign_submissions,
)
from podium.submissions.models import Submission
from podium.submissions.quota import Quota, compute_all_quotas
from podium.web.forms import capture_form_errors
from podium.web.requests import UserRequest, bind_form
from podium.web.responses import send_file
from podium.web.submission_forms import DescriptionForm

PAGE_SIZE = 50


@login_required
def show_dashboard(request: UserRequest, slug: str) -> HttpResponse:
    viewer = get_viewer(request.user, slug)
    if viewer.team is None:
        return redirect("team", slug)
    entries = build_submission_entries(
        viewer, query_campaign_submissions(viewer).filter(team=viewer.team)
    )
    quotas = compute_all_quotas(viewer.team, list(viewer.query_test_sets()), at=timezone.now())
    primaries = [entry.submission for entry in entries if entry.is_primary]
    quota_rows = [(quota, _filter_by_quota(primaries, quota)) for quota in quotas]
    page = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "viewer": viewer,
        "quota_rows": quota_rows,
        "combination_track": viewer.campaign.tracks.filter(combination=True).first(),
        "page": page,
        "entries": page,
        "has_pending_submissions": any(entry.submission.is_pending for entry in entries),
        "unconfirmed_uploads": query_unconfirmed_uploads(viewer.team),
    }
    return render(request, "submissions/dashboard.html", context)


@login_required
def show_submission(request: UserRequest, slug: str, pk: int) -> HttpResponse:
    viewer = get_viewer(request.user, slug)
    submission = get_visible_submission(viewer, pk)
    initial = {"system": submission.system, "description": submission.description}
    form = bind_form(DescriptionForm, request, initial=initial)
    is_owner = viewer.is_member_of(submission.team_id)
    if is_owner and form.is_valid():
        with capture_form_errors(form):
            changes.describe_submission(submission=submission, by=request.user, **form.cleaned_data)
            return redirect(submission)
    [entry] = build_submission_entries(viewer, [submission])
    choice_error = get_primary_change_refusal(
        submission.test_set, submission.team, submission.track
    )
    context = {
        "viewer": viewer,
        "submission": submission,
        "entry": entry,
        "is_owner": is_owner,
        "form": form,
        "cleanup_examples": list_cleanup_examples(viewer, entry),
        "choice_error": choice_error,
        "can_withdraw": not (choice_error and changes.has_successor(submission)),
    }
    return render(request, "submissions/submission.html", context)


def download_original(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    return send_file(load_original_file(get_viewer(request.user, slug), pk))


@login_required
@require_POST
def choose_primary(request: UserRequest, slug: str, pk: int) -> HttpResponse:
    submission = get_own_submission(get_viewer(request.user, slug), pk)
    changes.choose_primary(submission=submission, by=request.user)
    return redirect(submission)


@login_required
@require_POST
def withdraw_submission(request: UserRequest, slug: str, pk: int) -> HttpResponse:
    submission = get_own_submission(get_viewer(request.user, slug), pk)
    changes.withdraw_submission(submission=submission, by=request.user)
    return redirect(submission)


def _filter_by_quota(submissions: list[Submission], quota: Quota) -> list[Submission]:
    return [
        submission
        for submission in submissions
        if submission.test_set == quota.test_set
        and submission.track.combination == quota.is_combination
    ]
