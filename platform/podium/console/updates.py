"""Updating a campaign from a bundle: the changes are shown first, and applied on confirmation."""

from dataclasses import asdict

from django import forms
from django.core import signing
from django.http import HttpResponse
from django.shortcuts import render

from podium.bundles.previews import Preview, apply_preview, store_bundle
from podium.bundles.sources import BUNDLE_LIMITS
from podium.campaigns.access import Viewer
from podium.common.errors import ConflictError
from podium.console.views import redirect_with_message, require_organizer
from podium.web.forms import LimitedFileField, capture_form_errors
from podium.web.requests import UserRequest, bind_form


class UpdateForm(forms.Form):
    bundle = LimitedFileField(
        max_bytes=BUNDLE_LIMITS.max_file_bytes,
        required=False,
        help_text="A zip of campaign.toml and the files that it names.",
    )
    overwrite = forms.BooleanField(
        label="Overwrite changes made on the site",
        required=False,
        help_text="Only where the file and the site both changed the same thing.",
    )
    preview = forms.CharField(required=False, widget=forms.HiddenInput)


@require_organizer
def update_campaign(request: UserRequest, viewer: Viewer) -> HttpResponse:
    form, context = bind_form(UpdateForm, request), {}
    # Without a signature, an organizer could pass the digest of any stored file as the bundle.
    signer = signing.Signer(salt=f"update:{viewer.campaign.pk}")
    if form.is_valid():
        with capture_form_errors(form):
            preview = _read_preview(form, signer)
            result, new_preview = apply_preview(
                campaign=viewer.campaign, preview=preview, by=request.user
            )
            if new_preview is None:
                return redirect_with_message(request, viewer, "home", result.summary)
            context = {
                "import_result": result,
                "is_outdated": bool(preview.changes_sha256),
                "preview": signer.sign_object(asdict(new_preview)),
            }
    return render(request, "console/update.html", {"viewer": viewer, "form": form, **context})


def _read_preview(form: UpdateForm, signer: signing.Signer) -> Preview:
    if file := form.cleaned_data["bundle"]:
        return store_bundle(file, overwrite=form.cleaned_data["overwrite"])
    try:
        return Preview(**signer.unsign_object(form.cleaned_data["preview"]))
    except signing.BadSignature as error:
        raise ConflictError("Choose a bundle.") from error
