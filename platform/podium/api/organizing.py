from typing import Any

from django.http import FileResponse
from ninja import File, Form, Router, Status, UploadedFile

from podium.api.auth import ApiRequest
from podium.api.schemas import ImportOut, Summary, add_error_responses
from podium.api.validation import validate_form
from podium.bundles.exporting import export_campaign
from podium.campaigns.access import get_organizer_viewer, require_organizer_permission
from podium.scoring.rescoring import rescore_campaign
from podium.web.bundle_forms import BundleForm

router = Router(tags=["organizing"])


@router.post("/imports", response=add_error_responses({200: ImportOut}))
def import_bundle(
    request: ApiRequest,
    bundle: File[UploadedFile],
    address: Form[str] = "",
    dry_run: Form[bool] = False,
    overwrite: Form[bool] = False,
) -> Any:
    """Create or update a campaign from a zip of campaign.toml and its files."""
    require_organizer_permission(
        request.auth, or_update=True
    )  # before unpacking, which may take gigabytes
    form = validate_form(BundleForm({"address": address}, request.FILES))
    import_result = form.import_bundle(request.auth, dry_run=dry_run, overwrite=overwrite)
    return {
        "campaign": import_result.campaign.slug,
        "summary": import_result.summary,
        "changes": import_result.changes,
    }


@router.post("/campaigns/{slug:slug}/rescore", response=add_error_responses({202: Summary}))
def rescore(request: ApiRequest, slug: str) -> Any:
    test_set_count = rescore_campaign(
        campaign=get_organizer_viewer(request.auth, slug).campaign, by=request.auth
    )
    return Status(
        202, {"campaign": slug, "summary": f"Test sets being rescored: {test_set_count}."}
    )


@router.get("/campaigns/{slug:slug}/export", response=add_error_responses({200: None}))
def export(request: ApiRequest, slug: str) -> FileResponse:
    archive = export_campaign(get_organizer_viewer(request.auth, slug))
    return FileResponse(archive, as_attachment=True, filename=f"{slug}.zip")
