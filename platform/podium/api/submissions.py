from dataclasses import asdict
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import BaseModel

from podium.api.auth import ApiRequest
from podium.api.schemas import (
    Page,
    PartOut,
    SubmissionOut,
    UploadOut,
    add_error_responses,
    serialize_submission,
)
from podium.api.validation import validate_form
from podium.campaigns.access import Viewer, get_viewer
from podium.submissions import changes, intake
from podium.submissions.listing import (
    build_submission_entries,
    get_own_submission,
    get_visible_submission,
    load_original_file,
    query_campaign_submissions,
)
from podium.submissions.models import Upload
from podium.web.responses import send_file
from podium.web.submission_forms import DescriptionForm, UploadForm

router = Router(tags=["submissions"])
SUBMISSION_RESPONSES = add_error_responses({200: SubmissionOut})


class Target(Schema):
    direction: str = Field("", description="Leave it out for a file with several directions.")
    phase: str = Field("", description="The current phase by default.")


class NewSubmission(Target):
    track: str = ""
    system: str = ""
    description: str = ""
    tokenized: bool = False
    confirm: bool = Field(False, description="Submit even if the file has notes or is split.")
    retry_key: str = Field(
        "",
        pattern="^[!-~]{0,100}$",
        description="The same file with the same key is submitted only once.",
    )


class Description(BaseModel, extra="forbid"):
    system: str | None = None
    description: str | None = None


class SubmissionPage(Schema):
    items: list[SubmissionOut]
    count: int


@router.post("/{slug:slug}/check", response=add_error_responses({200: list[PartOut]}))
def check_file(
    request: ApiRequest, slug: str, fields: Form[Target], file: File[UploadedFile]
) -> Any:
    """Check a file against the source. It costs no quota and keeps nothing."""
    form = validate_form(
        UploadForm(fields.dict(), request.FILES, viewer=get_viewer(request.auth, slug))
    )
    return [
        {
            "direction": part.test_set.direction,
            "origin": part.origin,
            "notes": [asdict(note) for note in part.notes],
        }
        for part in form.check_file(request.auth)
    ]


@router.post(
    "/{slug:slug}/submissions", response=add_error_responses({201: UploadOut, 202: UploadOut})
)
def submit_file(
    request: ApiRequest, slug: str, fields: Form[NewSubmission], file: File[UploadedFile]
) -> Any:
    """201: submitted. 202: kept, and counts only once you confirm its notes or split."""
    viewer = get_viewer(request.auth, slug)
    form = validate_form(UploadForm(fields.dict(), request.FILES, viewer=viewer))
    upload = form.submit_file(request.auth, is_confirmed=fields.confirm, retry_key=fields.retry_key)
    return Status(201 if upload.pending is None else 202, _serialize_upload(viewer, upload))


@router.post(
    "/{slug:slug}/uploads/{int:pk}/confirm", response=add_error_responses({200: UploadOut})
)
def confirm_upload(request: ApiRequest, slug: str, pk: int) -> Any:
    viewer = get_viewer(request.auth, slug)
    intake.confirm_upload(
        upload=(upload := get_object_or_404(Upload, pk=pk, team=viewer.require_team()))
    )
    return _serialize_upload(viewer, upload)


@router.get("/{slug:slug}/submissions", response=add_error_responses({200: SubmissionPage}))
def list_submissions(request: ApiRequest, slug: str, page: Query[Page]) -> Any:
    """Your team's submissions, newest first. Organizers get every team's."""
    viewer = get_viewer(request.auth, slug)
    submissions = query_campaign_submissions(viewer)
    submissions = (
        submissions if viewer.is_organizer else submissions.filter(team=viewer.require_team())
    )
    entries = build_submission_entries(viewer, submissions[page.item_slice])
    return {
        "items": [serialize_submission(entry) for entry in entries],
        "count": submissions.count(),
    }


@router.get("/{slug:slug}/submissions/{int:pk}", response=SUBMISSION_RESPONSES)
def get_submission(request: ApiRequest, slug: str, pk: int) -> Any:
    viewer = get_viewer(request.auth, slug)
    return serialize_submission(
        build_submission_entries(viewer, [get_visible_submission(viewer, pk)])[0]
    )


@router.patch("/{slug:slug}/submissions/{int:pk}", response=SUBMISSION_RESPONSES)
def describe_submission(request: ApiRequest, slug: str, pk: int, body: Description) -> Any:
    submission = get_own_submission(get_viewer(request.auth, slug), pk)
    current_values = {"system": submission.system, "description": submission.description}
    form = validate_form(DescriptionForm(current_values | body.model_dump(exclude_none=True)))
    changes.describe_submission(submission=submission, by=request.auth, **form.cleaned_data)
    return get_submission(request, slug, pk)


@router.post("/{slug:slug}/submissions/{int:pk}/primary", response=SUBMISSION_RESPONSES)
def choose_primary(request: ApiRequest, slug: str, pk: int) -> Any:
    changes.choose_primary(
        submission=get_own_submission(get_viewer(request.auth, slug), pk), by=request.auth
    )
    return get_submission(request, slug, pk)


@router.post("/{slug:slug}/submissions/{int:pk}/withdraw", response=SUBMISSION_RESPONSES)
def withdraw_submission(request: ApiRequest, slug: str, pk: int) -> Any:
    changes.withdraw_submission(
        submission=get_own_submission(get_viewer(request.auth, slug), pk), by=request.auth
    )
    return get_submission(request, slug, pk)


@router.get("/{slug:slug}/submissions/{int:pk}/original", response=add_error_responses({200: None}))
def get_original(request: ApiRequest, slug: str, pk: int) -> HttpResponse:
    return send_file(load_original_file(get_viewer(request.auth, slug), pk))


def _serialize_upload(viewer: Viewer, upload: Upload) -> dict[str, Any]:
    entries = build_submission_entries(
        viewer, query_campaign_submissions(viewer).filter(upload=upload).order_by("pk")
    )
    return {
        "id": upload.pk,
        "sha256": upload.sha256,
        "submissions": [serialize_submission(entry) for entry in entries],
        "unconfirmed": [
            part | {"direction": part["test_set"].direction} for part in upload.list_pending_parts()
        ],
    }
