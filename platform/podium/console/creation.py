"""Creating a campaign from a form or from a bundle."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render

from podium.campaigns.access import require_organizer_permission
from podium.campaigns.models import Campaign, Phase
from podium.campaigns.setup import create_campaign
from podium.web.bundle_forms import BundleForm
from podium.web.forms import TimestampField, apply_form_atomically, capture_form_errors
from podium.web.requests import UserRequest


class NewCampaignForm(forms.ModelForm):
    closes = TimestampField(label="Deadline", required=False)
    submissions_per_direction = forms.IntegerField(
        min_value=1,
        max_value=32767,
        initial=7,
        required=False,
        help_text="For each team. Empty means no limit.",
    )
    visibility = forms.ChoiceField(label="Scores", choices=Phase.Visibility.choices)

    class Meta:
        model = Campaign
        fields = ["name", "slug", "kind", "description", "access"]
        labels = {"slug": "Address"}
        widgets = {"description": forms.Textarea({"rows": 4})}

    def get_phase_values(self) -> dict[str, Any]:
        return {key: self.cleaned_data[key] for key in self.declared_fields}


@login_required
def add_campaign(request: UserRequest) -> HttpResponse:
    require_organizer_permission(request.user)
    submitted_form = request.POST.get("form")
    form = NewCampaignForm(request.POST if submitted_form == "campaign" else None)
    bundle_form = (
        BundleForm(request.POST, request.FILES) if submitted_form == "bundle" else BundleForm()
    )
    if form.is_valid():
        with apply_form_atomically(form):
            campaign = form.instance
            create_campaign(
                campaign=campaign, phase_values=form.get_phase_values(), by=request.user
            )
            return redirect("console:new-test-set", campaign.slug)
    if bundle_form.is_valid():
        with capture_form_errors(bundle_form):
            import_result = bundle_form.import_bundle(request.user, create_only=True)
            messages.success(request, import_result.summary)
            return redirect("console:home", import_result.campaign.slug)
    return render(request, "console/new_campaign.html", {"form": form, "bundle_form": bundle_form})
