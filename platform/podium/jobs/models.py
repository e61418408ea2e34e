from django.db import models
from django.utils import timezone


class Job(models.Model):
    """A unit of background work. Broker messages carry no state; this table is authoritative."""

    class Action(models.TextChoices):
        SCORE = "score", "Score a submission"
        RANK = "rank", "Update a board"
        BASELINE = "baseline", "Train and run a baseline"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Queue(models.TextChoices):
        SCORING = "scoring"
        BASELINES = "baselines"

    PENDING = (State.QUEUED, State.RUNNING)

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="jobs")
    action = models.CharField(max_length=20, choices=Action)
    target = models.BigIntegerField()  # the id of a submission, test set or baseline
    queue = models.CharField(max_length=20, choices=Queue)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    sort_time = models.DateTimeField(default=timezone.now)  # the claim order, not a delay
    not_before = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    transient_failures = models.PositiveSmallIntegerField(default=0)
    heartbeat = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["state", "queue", "sort_time"], name="job_claim_order"),
            models.Index(fields=["action", "target"]),
        ]

    def __str__(self) -> str:
        return f"{self.action} {self.target}"
