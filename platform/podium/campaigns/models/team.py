import unicodedata
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models

from podium.campaigns.models.campaign import Campaign, Phase
from podium.campaigns.validators import generate_secret, validate_single_line

BASELINE_TEAM = "Baselines"


def fold_name(name: str) -> str:
    """The form in which team names are compared. SQLite's own `lower` folds ASCII only."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Team(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=80, validators=[validate_single_line])
    # The folded name. Stored teams with equal folded names append a line feed and the exact name.
    name_key = models.TextField(editable=False, blank=True)
    approved = models.BooleanField(default=True)
    is_baseline = models.BooleanField(default=False, editable=False)
    invitation = models.CharField(max_length=32, default=generate_secret, editable=False)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("campaign", "name_key", name="unique_team_name")]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        if self.name_key.partition("\n")[0] != fold_name(self.name):
            self.name_key = fold_name(self.name)
        super().save(**options)

    def clean(self) -> None:
        other_teams = Team.objects.filter(campaign=self.campaign_id).exclude(pk=self.pk)
        folded_name = fold_name(self.name)
        is_renamed = self.name_key.partition("\n")[0] != folded_name
        if is_renamed and other_teams.filter(name_key=folded_name).exists():
            raise ValidationError({"name": f"There is already a team called “{self.name}”."})

    def list_email_addresses(self) -> list[str]:
        return list(self.memberships.values_list("user__email", flat=True))


class Membership(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "user", name="one_team_per_person")]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"


class Allowance(models.Model):
    """An extension or extra submissions, for one team in one phase."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="allowances")
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="allowances")
    closes = models.DateTimeField("extended deadline", null=True, blank=True)
    extra_submissions = models.PositiveSmallIntegerField(
        default=0, help_text="Added to each direction's total and daily quota."
    )

    class Meta:
        constraints = [models.UniqueConstraint("team", "phase", name="one_allowance")]

    def __str__(self) -> str:
        return f"{self.team} in {self.phase}"
