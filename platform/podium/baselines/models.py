from django.db import models

from podium.campaigns.models import Campaign, TestSet
from podium.submissions.models import Submission


class Baseline(models.Model):
    """One run of a reference system on a test set."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    PENDING = (State.QUEUED, State.RUNNING)

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="baselines")
    system = models.CharField(max_length=80)
    recipe = models.TextField(blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    progress = models.PositiveSmallIntegerField(default=0)
    log = models.TextField(blank=True)
    warning = models.TextField(blank=True)
    commands = models.JSONField(default=list, blank=True)  # for participants to reproduce the run
    dev_output_sha256 = models.CharField(max_length=64, blank=True)  # for tuning combinations
    submission = models.OneToOneField(Submission, models.SET_NULL, null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.system} for {self.test_set}"

    @property
    def campaign(self) -> Campaign:
        return self.test_set.campaign

    @property
    def is_pending(self) -> bool:
        return self.state in self.PENDING


class TrainedModel(models.Model):
    """A zipped model directory, cached under the digest of its training inputs."""

    inputs_sha256 = models.CharField(max_length=64, unique=True)
    sha256 = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.inputs_sha256
