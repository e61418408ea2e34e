"""Uploading a file, checking it, and confirming it."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from podium.campaigns.access import get_viewer
from podium.submissions import intake
from podium.submissions.models import Upload
from podium.web.forms import capture_form_errors
from podium.web.requests import UserRequest, bind_form
from podium.web.submission_forms import UploadForm


@login_required
def upload_file(request: UserRequest, slug: str) -> HttpResponse:
    viewer = get_viewer(request.user, slug)
    if viewer.team is None:
        return redirect("team", slug)
    form, checked_parts = (
        bind_form(UploadForm, request, viewer=viewer, initial=request.GET.dict()),
        None,
    )
    if form.is_valid():
        with capture_form_errors(form):
            if "check" in request.POST:
                checked_parts = form.check_file(request.user)
            else:
                return _redirect_after_upload(form.submit_file(request.user), slug)
    context = {"viewer": viewer, "form": form, "checked_parts": checked_parts}
    return render(request, "submissions/upload.html", context, status=400 if form.errors else 200)


@login_required
def confirm_upload(request: UserRequest, slug: str, pk: int) -> HttpResponse:
    viewer = get_viewer(request.user, slug)
    upload = get_object_or_404(Upload, pk=pk, team=viewer.require_team())
    if request.method == "POST":
        intake.confirm_upload(upload=upload)
    if upload.pending is None:
        return _redirect_after_upload(upload, slug)
    context = {"viewer": viewer, "upload": upload, "parts": upload.list_pending_parts()}
    return render(request, "submissions/confirm.html", context)


def _redirect_after_upload(upload: Upload, slug: str) -> HttpResponse:
    if upload.pending is not None:
        return redirect("confirm-upload", slug, upload.pk)
    submissions = list(upload.submissions.all())
    return redirect(submissions[0]) if len(submissions) == 1 else redirect("dashboard", slug)
