from django.db import models

from podium.campaigns.models import ScoringVersion, TestSet
from podium.submissions.models import Submission


class Standing(models.Model):
    """A scoring version's scores, intervals and pairwise tests on one slice of the test set.

    It covers withdrawn and hidden results too, so that a change of entrants needs no job.
    """

    scoring_version = models.ForeignKey(ScoringVersion, models.CASCADE, related_name="standings")
    reference = models.CharField(max_length=100, blank=True)  # "" for all references
    domain = models.TextField(blank=True)  # "" for all domains
    table = models.BinaryField()  # `ScoreTable.to_bytes()`

    class Meta:
        constraints = [
            models.UniqueConstraint("scoring_version", "reference", "domain", name="one_standing")
        ]

    def __str__(self) -> str:
        return f"{self.scoring_version} {self.reference} {self.domain}"


class Bootstrap(models.Model):
    """A ranked submission's resampled scores, stored to test later submissions against it."""

    scoring_version = models.ForeignKey(ScoringVersion, models.CASCADE, related_name="bootstraps")
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="bootstraps")
    samples = models.BinaryField()  # centred little-endian float32, by slice, metric and sample

    class Meta:
        constraints = [
            models.UniqueConstraint("submission", "scoring_version", name="one_bootstrap")
        ]

    def __str__(self) -> str:
        return f"{self.submission} in {self.scoring_version}"


class Snapshot(models.Model):
    """A published board's entrants. No job writes the test set's standings while this exists."""

    test_set = models.OneToOneField(TestSet, models.CASCADE, related_name="snapshot")
    tracks = models.JSONField()  # [{"name", "combination"}]
    entrants = models.JSONField()  # the fields of each `Entrant`

    def __str__(self) -> str:
        return str(self.test_set)
