from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from evaluation.corpus import CleanupResult, File
from evaluation.metrics.base import Statistics
from podium.campaigns.models import Campaign, Phase, ScoringVersion, Team, TestSet, Track
from podium.campaigns.validators import validate_single_line
from podium.common import arrays, files


class Upload(models.Model):
    """An uploaded file, unmodified. It may hold outputs for several test sets."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    filename = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    received_at = models.DateTimeField(default=timezone.now)
    retry_key = models.CharField(max_length=100, blank=True)
    # The fields of each submission to create once the team confirms; None after that.
    pending = models.JSONField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["team", "retry_key"])]

    def __str__(self) -> str:
        return self.filename

    def load_file(self) -> File:
        return File(self.filename, files.load_bytes(self.sha256))

    def list_pending_parts(self) -> list[dict[str, Any]]:
        fields_by_test_set_id = {fields["test_set_id"]: fields for fields in self.pending or []}
        test_sets = TestSet.objects.filter(pk__in=fields_by_test_set_id)
        return [
            fields_by_test_set_id[test_set.pk] | {"test_set": test_set} for test_set in test_sets
        ]


class Submission(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        SCORING = "scoring"
        SCORED = "scored"
        FAILED = "failed"
        CANCELLED = "cancelled"  # withdrawn before scoring began

    class Status(models.TextChoices):
        ACTIVE = "active"
        WITHDRAWN = "withdrawn"
        HIDDEN = "hidden"
        DISQUALIFIED = "disqualified"

    PENDING = (State.QUEUED, State.SCORING)
    SCORABLE = (*PENDING, State.SCORED)

    upload = models.ForeignKey(Upload, models.RESTRICT, related_name="submissions")
    test_set = models.ForeignKey(TestSet, models.PROTECT, related_name="submissions")
    track = models.ForeignKey(Track, models.PROTECT, related_name="submissions")
    team = models.ForeignKey(Team, models.PROTECT, related_name="submissions")
    system = models.CharField("system name", max_length=80, validators=[validate_single_line])
    description = models.TextField(blank=True, max_length=5000)
    tokenized = models.BooleanField(default=False)
    segments_sha256 = models.CharField(max_length=64)  # as read, before any clean-up
    origin = models.TextField(blank=True)
    notes = models.JSONField(default=list, blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    status = models.CharField(max_length=20, choices=Status, default=Status.ACTIVE)
    reason = models.CharField(max_length=300, blank=True, validators=[validate_single_line])
    charged = models.BooleanField(default=True, help_text="Counts toward the team's quota.")
    chosen_at = models.DateTimeField(null=True, blank=True)  # when last chosen as primary
    received_at = models.DateTimeField()

    class Meta:
        ordering = ["received_at", "pk"]

    def __str__(self) -> str:
        return f"{self.team} / {self.system}"

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.campaign.slug, self.pk])

    @property
    def phase(self) -> Phase:
        return self.test_set.phase

    @property
    def campaign(self) -> Campaign:
        return self.test_set.campaign

    @property
    def is_pending(self) -> bool:
        return self.state in self.PENDING

    @property
    def is_eligible(self) -> bool:
        return self.status == self.Status.ACTIVE and self.state in self.SCORABLE

    def load_segments(self) -> list[str]:
        return files.load_json(self.segments_sha256)

    def clean_segments(self) -> CleanupResult:
        kind = self.campaign.kind_instance
        return kind.clean(self.load_segments(), self.test_set.lang, tokenized=self.tokenized)


class Result(models.Model):
    """A submission's scores in one scoring version, which records their provenance."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="results")
    scoring_version = models.ForeignKey(ScoringVersion, models.CASCADE, related_name="results")
    scores = models.JSONField()  # against all references, by metric
    statistics = models.BinaryField()  # per scored segment, by reference view and metric
    cleaned_sha256 = models.CharField(max_length=64)
    cleanup_steps = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("submission", "scoring_version", name="one_result")]

    def __str__(self) -> str:
        return f"{self.submission} in {self.scoring_version}"

    def load_cleaned_segments(self) -> list[str]:
        return files.load_json(self.cleaned_sha256)

    def load_statistics(self, view_index: int, metric_name: str) -> Statistics:
        return arrays.unpack_arrays(self.statistics)[format_statistics_key(view_index, metric_name)]


class ReleasedFile(models.Model):
    """One member of a test set's combination archive."""

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="released_files")
    path = models.CharField(max_length=40)  # such as test/S1-1.txt
    sha256 = models.CharField(max_length=64)
    submission = models.ForeignKey(Submission, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("test_set", "path", name="one_released_file")]

    def __str__(self) -> str:
        return self.path


def format_statistics_key(view_index: int, metric_name: str) -> str:
    """`view_index` is an index into `ScoringVersion.reference_views`."""
    return f"{view_index}:{metric_name}"
