from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from podium.baselines.availability import (
    BaselineOption,
    cancel_baseline,
    list_baseline_options,
    start_baseline,
)
from podium.campaigns.access import Viewer
from podium.console.views import redirect_with_message, require_organizer
from podium.web.forms import apply_form_atomically
from podium.web.requests import UserRequest, bind_form


class BaselinesForm(forms.Form):
    systems = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    recipe = forms.CharField(
        required=False,
        max_length=100_000,
        widget=forms.Textarea({"rows": 4, "spellcheck": "false"}),
        help_text="Optional TOML that switches steps on or off for the trained systems.",
    )

    def __init__(self, *args: Any, baseline_options: list[BaselineOption]) -> None:
        super().__init__(*args)
        choices = [
            (option.system, f"{option.system}: {option.title}")
            for option in baseline_options
            if not option.unavailable_reason
        ]
        self.fields["systems"].choices = choices  # type: ignore[attr-defined]


@require_organizer
def manage_baselines(request: UserRequest, viewer: Viewer, pk: int) -> HttpResponse:
    test_set = get_object_or_404(viewer.query_test_sets(), pk=pk)
    baseline_options = list_baseline_options(test_set)
    form = bind_form(BaselinesForm, request, baseline_options=baseline_options)
    if form.is_valid():
        with apply_form_atomically(form):
            for system in form.cleaned_data["systems"]:
                start_baseline(
                    test_set=test_set,
                    system=system,
                    recipe=form.cleaned_data["recipe"],
                    by=request.user,
                )
            return redirect_with_message(
                request, viewer, "baselines", "The baselines are queued.", pk
            )
    runs = list(test_set.baselines.order_by("-pk"))
    context = {
        "viewer": viewer,
        "test_set": test_set,
        "form": form,
        "unavailable_options": [option for option in baseline_options if option.unavailable_reason],
        "runs": runs,
        "has_pending_runs": any(run.is_pending for run in runs),
    }
    return render(request, "console/baselines.html", context)


@require_POST
@require_organizer
def cancel_run(request: UserRequest, viewer: Viewer, pk: int, run: int) -> HttpResponse:
    baseline = get_object_or_404(
        get_object_or_404(viewer.query_test_sets(), pk=pk).baselines, pk=run
    )
    cancel_baseline(baseline=baseline, by=request.user)
    return redirect_with_message(request, viewer, "baselines", f"{baseline} is cancelled.", pk)
