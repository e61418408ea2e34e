"""The form for creating a team, which the site and the API share."""

from django import forms

from podium.campaigns.models import Team


class TeamForm(forms.ModelForm):
    class Meta:
        model = Team
        fields = ["name"]
        labels = {"name": "Team name"}
