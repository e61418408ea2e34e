from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from podium.campaigns import phases
from podium.campaigns.access import Viewer
from podium.campaigns.models import Phase
from podium.campaigns.setup import save_named_row
from podium.console.views import (
    redirect_with_message,
    render_form_page,
    require_organizer,
)
from podium.leaderboards.publication import publish_phase, unpublish_phase
from podium.submissions.release import release_outputs
from podium.web.forms import (
    TimestampField,
    apply_form_atomically,
    capture_form_errors,
    get_changed_values,
)
from podium.web.requests import UserRequest, bind_form


class PhaseForm(forms.ModelForm):
    opens = TimestampField(is_deadline=False)
    closes = TimestampField(required=False)

    class Meta:
        model = Phase
        fields = [
            "name",
            "opens",
            "closes",
            "submissions_per_direction",
            "submissions_per_day",
            "visibility",
        ]


class CombinationForm(forms.Form):
    closes = TimestampField(label="Deadline for combinations")
    dev: forms.ModelChoiceField[Phase] = forms.ModelChoiceField(
        Phase.objects.none(),
        label="Dev phase",
        required=False,
        help_text="Its outputs and references go along, for tuning. "
        "Teams can recognize each other by them, so this phase must be live. "
        "Only phases with released references are listed.",
    )

    def __init__(self, *args: Any, phase: Phase) -> None:
        super().__init__(*args)
        self.initial["closes"] = phase.combination_closes
        self.fields["dev"].queryset = phase.campaign.phases.filter(references_released=True)  # type: ignore[attr-defined]


@require_organizer
def edit_phase(request: UserRequest, viewer: Viewer, pk: int = 0) -> HttpResponse:
    campaign_phases = viewer.campaign.phases
    phase = (
        get_object_or_404(campaign_phases, pk=pk)
        if pk
        else Phase(campaign=viewer.campaign, name="")
    )
    form = bind_form(PhaseForm, request, instance=phase)
    if form.is_valid():
        with apply_form_atomically(form):
            values = get_changed_values(form)
            if pk:
                phases.update_phase(
                    phase=campaign_phases.get(pk=pk), values=values, by=request.user
                )
            else:
                save_named_row(phase, values, request.user)
            return redirect_with_message(request, viewer, "home", "The phase is saved.")
    return render_form_page(request, viewer, form, "Phase")


@require_POST
@require_organizer
def set_publication(request: UserRequest, viewer: Viewer, pk: int) -> HttpResponse:
    phase, is_published = (
        get_object_or_404(viewer.campaign.phases, pk=pk),
        "undo" not in request.POST,
    )
    (publish_phase if is_published else unpublish_phase)(phase=phase, by=request.user)
    return redirect_with_message(
        request,
        viewer,
        "home",
        f"The results of {phase} are {'' if is_published else 'no longer '}final.",
    )


@require_POST
@require_organizer
def release_references(request: UserRequest, viewer: Viewer, pk: int) -> HttpResponse:
    phase = get_object_or_404(viewer.campaign.phases, pk=pk)
    phases.release_references(phase=phase, by=request.user)
    return redirect_with_message(request, viewer, "home", f"The references of {phase} are public.")


@require_organizer
def open_combination(request: UserRequest, viewer: Viewer, pk: int) -> HttpResponse:
    phase = get_object_or_404(viewer.campaign.phases, pk=pk)
    form = bind_form(CombinationForm, request, phase=phase)
    if form.is_valid():
        with capture_form_errors(form):
            release_outputs(phase=phase, by=request.user, **form.cleaned_data)
            return redirect_with_message(
                request, viewer, "home", "The outputs are released for system combination."
            )
    intro = "Every team can then download this phase's outputs, named S1-1, S1-2, S2-1 and so on."
    return render_form_page(
        request, viewer, form, "System combination", intro=intro, button_label="Release outputs"
    )
