from functools import lru_cache
from urllib.parse import urlencode

from django.db import models
from django.urls import reverse
from django.utils import timezone

from evaluation.corpus import Source
from evaluation.direction import Direction
from podium.campaigns.models.campaign import Campaign, Phase
from podium.campaigns.validators import validate_direction
from podium.common import files


@lru_cache(maxsize=32)
def _load_source(digest: str) -> Source:
    return Source(**files.load_json(digest))


class TestSet(models.Model):
    __test__ = False  # not a test class, although pytest would collect it by name

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="test_sets")
    direction = models.CharField(max_length=40, validators=[validate_direction])
    source_sha256 = models.CharField(max_length=64)
    source_filename = models.TextField(blank=True)
    segment_count = models.PositiveIntegerField()
    domains = models.JSONField(default=list, blank=True)
    # The scoring version on the board. A newer one replaces it once everything is rescored.
    scoring_version = models.ForeignKey(
        "ScoringVersion", models.SET_NULL, null=True, related_name="+"
    )
    # Set by the exposure check if a dataset with `shares_references` contains the references.
    references_in_dataset = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("phase", "direction", name="one_test_set")]

    def __str__(self) -> str:
        return f"{self.direction} ({self.phase})"

    def get_absolute_url(self) -> str:
        path = reverse("board", args=[self.campaign.slug, self.direction])
        return f"{path}?{urlencode({'phase': self.phase.name})}"

    @property
    def campaign(self) -> Campaign:
        return self.phase.campaign

    @property
    def source(self) -> Source:
        return _load_source(self.source_sha256)

    @property
    def shares_references(self) -> bool:
        """Whether teams can obtain the references without their release."""
        return self.references_in_dataset or self.campaign.shares_references

    @property
    def lang(self) -> str:
        return Direction.from_string(self.direction).target

    @property
    def active_scoring_version(self) -> ScoringVersion:
        assert self.scoring_version is not None  # set in the transaction that creates the test set
        return self.scoring_version

    def get_latest_scoring_version(self) -> ScoringVersion:
        return self.scoring_versions.latest("pk")


class ScoringVersion(models.Model):
    """One way of scoring a test set: references, metrics and clean-up. A board shows one."""

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="scoring_versions")
    reference_version = models.PositiveIntegerField()
    references_sha256 = models.CharField(max_length=64)
    reference_names = models.JSONField()
    reference_filenames = models.JSONField(default=dict, blank=True)  # by reference name
    metrics = models.JSONField()  # the first one ranks
    cased = models.BooleanField()
    cleanup_version = models.CharField(max_length=40)
    signatures = models.JSONField(default=dict)  # by reference view, then metric
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.test_set}, references v{self.reference_version}"

    def load_references(self) -> dict[str, list[str]]:
        return files.load_json(self.references_sha256)

    def load_cleaned_references(self) -> dict[str, list[str]]:
        kind, lang = self.test_set.campaign.kind_instance, self.test_set.lang
        return {
            name: kind.clean_reference(text, lang) for name, text in self.load_references().items()
        }

    @property
    def all_reference_names(self) -> str:
        return ", ".join(self.reference_names)

    @property
    def reference_views(self) -> list[str]:
        """The view "" for all references together, then one per reference if there are several."""
        return ["", *self.reference_names] if len(self.reference_names) > 1 else [""]
