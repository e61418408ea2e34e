from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from podium.bundles.test_set_files import add_reference, add_test_set
from podium.campaigns.access import Viewer
from podium.campaigns.models import Phase
from podium.campaigns.validators import validate_direction
from podium.console.views import redirect_with_message, render_form_page, require_organizer
from podium.scoring.rescoring import list_failed_jobs, rescore_campaign
from podium.web.forms import LimitedFileField, MultipleFileField, capture_form_errors
from podium.web.requests import UserRequest, bind_form


class NewTestSetForm(forms.Form):
    phase: forms.ModelChoiceField[Phase] = forms.ModelChoiceField(
        Phase.objects.none(), empty_label=None
    )
    direction = forms.CharField(
        max_length=40,
        validators=[validate_direction],
        help_text="Such as es-ca, or one language for segmentation.",
    )
    source = LimitedFileField(
        help_text="In any upload format. WMT XML may also hold the references and systems."
    )
    references = MultipleFileField(
        required=False, help_text="One or more files. They stay hidden until you release them."
    )
    documents = LimitedFileField(
        required=False, help_text="Optional. For each segment a line: domain, tab, document."
    )

    def __init__(self, *args: Any, viewer: Viewer) -> None:
        super().__init__(*args)
        self.fields["phase"].queryset = viewer.campaign.phases.filter(published=False)  # type: ignore[attr-defined]


class ReferenceForm(forms.Form):
    file = LimitedFileField(label="Reference file")
    change = forms.ChoiceField(required=False)

    def __init__(self, *args: Any, reference_names: list[str]) -> None:
        super().__init__(*args)
        self.initial["change"] = reference_names[0]
        choices = [
            *((name, f"Replace {name}") for name in reference_names),
            ("", "Add to the others"),
        ]
        self.fields["change"].choices = choices  # type: ignore[attr-defined]


@require_organizer
def upload_test_set(request: UserRequest, viewer: Viewer) -> HttpResponse:
    form = bind_form(NewTestSetForm, request, viewer=viewer)
    if form.is_valid():
        with capture_form_errors(form):
            test_set = add_test_set(by=request.user, **form.cleaned_data)
            return redirect_with_message(
                request,
                viewer,
                "home",
                f"{test_set} is ready, with {test_set.segment_count} segments.",
            )
    return render_form_page(request, viewer, form, "Add a test set")


@require_organizer
def manage_references(request: UserRequest, viewer: Viewer, pk: int) -> HttpResponse:
    test_set = get_object_or_404(viewer.query_test_sets(), pk=pk)
    latest_version = test_set.get_latest_scoring_version()
    form = bind_form(ReferenceForm, request, reference_names=latest_version.reference_names)
    if form.is_valid():
        with capture_form_errors(form):
            file, replaced_name = form.cleaned_data["file"], form.cleaned_data["change"]
            add_reference(
                test_set=test_set, file=file, replaced_name=replaced_name, by=request.user
            )
            return redirect_with_message(
                request,
                viewer,
                "references",
                "The board switches over once everything is rescored.",
                pk,
            )
    context = {
        "viewer": viewer,
        "test_set": test_set,
        "form": form,
        "scoring_versions": test_set.scoring_versions.order_by("-pk"),
        "has_failed_jobs": list_failed_jobs(latest_version).exists(),
    }
    return render(request, "console/references.html", context)


@require_POST
@require_organizer
def start_rescoring(request: UserRequest, viewer: Viewer) -> HttpResponse:
    test_set_count = rescore_campaign(campaign=viewer.campaign, by=request.user)
    return redirect_with_message(
        request, viewer, "queue", f"Test sets being rescored: {test_set_count}."
    )
