"""The console's home page and its campaign-wide actions: settings, deletion and export."""

from typing import Any

from django import forms
from django.db.models import Count
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from podium.bundles.exporting import export_campaign
from podium.campaigns import setup
from podium.campaigns.access import Viewer
from podium.campaigns.models import Campaign
from podium.console.views import (
    redirect_with_message,
    render_form_page,
    require_organizer,
)
from podium.web.forms import (
    apply_form_atomically,
    get_changed_values,
)
from podium.web.requests import UserRequest, bind_form


class SettingsForm(forms.ModelForm):
    ranking_metric = forms.ChoiceField()
    metrics = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="A change here rescores every phase that is not yet published.",
    )

    class Meta:
        model = Campaign
        fields = [
            "name",
            "description",
            "rules",
            "access",
            "approve_teams",
            "ranking_metric",
            "metrics",
            "cased",
            "shares_references",
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["ranking_metric"] = self.instance.metrics[0]
        choices = [
            (name, metric.label) for name, metric in self.instance.kind_instance.metrics.items()
        ]
        for name in ("ranking_metric", "metrics"):
            self.fields[name].choices = choices  # type: ignore[attr-defined]

    def clean_metrics(self) -> list[str]:
        ranking_metric = self.cleaned_data.get("ranking_metric", self.instance.metrics[0])
        return list(dict.fromkeys([ranking_metric, *self.cleaned_data["metrics"]]))


@require_organizer
def show_setup(request: UserRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    test_sets = (
        viewer.query_test_sets().annotate(submission_count=Count("submissions")).order_by("pk")
    )
    context = {
        "viewer": viewer,
        "phases": campaign.phases.all(),
        "test_sets": test_sets,
        "tracks": campaign.tracks.all(),
        "datasets": campaign.datasets.all(),
    }
    return render(request, "console/home.html", context)


@require_organizer
def edit_settings(request: UserRequest, viewer: Viewer) -> HttpResponse:
    form = bind_form(SettingsForm, request, instance=Campaign.objects.get(pk=viewer.campaign.pk))
    if form.is_valid():
        with apply_form_atomically(form):
            values = get_changed_values(form) | {"metrics": form.instance.metrics}
            setup.update_campaign(campaign=viewer.campaign, values=values, by=request.user)
            return redirect_with_message(request, viewer, "home", "The settings are saved.")
    return render_form_page(request, viewer, form, "Settings")


@require_POST
@require_organizer
def delete_object(request: UserRequest, viewer: Viewer, object_type: str, pk: int) -> HttpResponse:
    campaign = viewer.campaign
    querysets: Any = {
        "phase": campaign.phases,
        "track": campaign.tracks,
        "dataset": campaign.datasets,
        "test-set": viewer.query_test_sets(),
    }
    row = get_object_or_404(querysets[object_type], pk=pk)
    setup.delete_campaign_object(row, by=request.user)
    return redirect_with_message(request, viewer, "home", f"{row} is deleted.")


@require_organizer
def download_export(request: UserRequest, viewer: Viewer) -> FileResponse:
    return FileResponse(
        export_campaign(viewer), as_attachment=True, filename=f"{viewer.campaign.slug}.zip"
    )
