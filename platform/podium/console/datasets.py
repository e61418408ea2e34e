from django import forms
from django.http import HttpResponse

from podium.bundles.sources import BUNDLE_LIMITS
from podium.campaigns.access import Viewer
from podium.campaigns.datasets import create_dataset, store_parts
from podium.campaigns.models import Dataset
from podium.console.views import redirect_with_message, render_form_page, require_organizer
from podium.web.forms import LimitedFileField, capture_form_errors
from podium.web.requests import UserRequest, bind_form


class DatasetForm(forms.ModelForm):
    first = LimitedFileField(
        max_bytes=BUNDLE_LIMITS.max_file_bytes, label="Source side, or a labelled file"
    )
    second = LimitedFileField(
        max_bytes=BUNDLE_LIMITS.max_file_bytes, label="Target side", required=False
    )

    class Meta:
        model = Dataset
        fields = ["name", "direction", "role", "first", "second", "shares_references"]


@require_organizer
def add_dataset(request: UserRequest, viewer: Viewer) -> HttpResponse:
    form = bind_form(DatasetForm, request)
    if form.is_valid():
        with capture_form_errors(form):
            data = form.cleaned_data
            parts = [part for key in ("first", "second") if (part := data.pop(key))]
            stored_parts = store_parts(viewer.campaign.kind, data["direction"], parts)
            dataset = create_dataset(
                campaign=viewer.campaign, parts=stored_parts, by=request.user, **data
            )
            return redirect_with_message(
                request, viewer, "home", f"Teams can now download {dataset}."
            )
    return render_form_page(request, viewer, form, "Training or dev data")
