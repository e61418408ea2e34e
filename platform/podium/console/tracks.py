from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from podium.campaigns import setup
from podium.campaigns.access import Viewer
from podium.campaigns.models import Track
from podium.console.views import (
    redirect_with_message,
    render_form_page,
    require_organizer,
)
from podium.web.forms import apply_form_atomically, get_changed_values
from podium.web.requests import UserRequest, bind_form


class TrackForm(forms.ModelForm):
    class Meta:
        model = Track
        fields = ["name", "combination"]


@require_organizer
def edit_track(request: UserRequest, viewer: Viewer, pk: int = 0) -> HttpResponse:
    tracks = viewer.campaign.tracks
    track = get_object_or_404(tracks, pk=pk) if pk else Track(campaign=viewer.campaign)
    form = bind_form(TrackForm, request, instance=track)
    # `combination` decides which of two quotas the track's existing submissions count against.
    form.fields["combination"].disabled = bool(pk)
    if form.is_valid():
        with apply_form_atomically(form):
            values = get_changed_values(form)
            if pk:
                setup.update_track(track=tracks.get(pk=pk), values=values, by=request.user)
            else:
                setup.save_named_row(track, values, request.user)
            return redirect_with_message(request, viewer, "home", "The track is saved.")
    return render_form_page(request, viewer, form, "Track")
