from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone

from evaluation.corpus import File
from evaluation.kinds import DEFAULT_KIND, KIND_PACKAGES, get_kind
from evaluation.kinds.base import Kind
from podium.campaigns.validators import (
    generate_secret,
    validate_direction,
    validate_single_line,
    validate_unreserved_slug,
)
from podium.common import files


def list_kind_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("-", " ").capitalize()) for name in KIND_PACKAGES]


class Campaign(models.Model):
    class Access(models.TextChoices):
        PUBLIC = "public", "Public"
        INVITATION = "invitation", "By invitation only"
        DRAFT = "draft", "Draft: organizers only"

    slug = models.SlugField(
        unique=True,
        validators=[validate_unreserved_slug],
        help_text="The campaign's address, such as wmt27.",
    )
    name = models.CharField(max_length=120, validators=[validate_single_line])
    kind = models.CharField(max_length=40, choices=list_kind_choices, default=DEFAULT_KIND)
    description = models.TextField(blank=True, max_length=50_000, help_text="Markdown.")
    rules = models.TextField(blank=True, max_length=50_000, help_text="Markdown.")
    access = models.CharField(max_length=20, choices=Access, default=Access.PUBLIC)
    metrics = models.JSONField(default=list, blank=True, help_text="The first one ranks.")
    cased = models.BooleanField("case-sensitive scores", default=False)
    approve_teams = models.BooleanField(
        default=False, help_text="Teams can upload at once, but join the boards when approved."
    )
    shares_references = models.BooleanField(
        "the references are public",
        default=False,
        help_text="Teams can obtain them, as when one direction's source is another's reference. "
        "Every board then says so.",
    )
    organizers = models.ManyToManyField(settings.AUTH_USER_MODEL, "organized", blank=True)
    guests = models.ManyToManyField(settings.AUTH_USER_MODEL, "invited_to", blank=True)
    invitation = models.CharField(max_length=32, default=generate_secret, editable=False)
    salt = models.CharField(max_length=32, default=generate_secret, editable=False)
    revision = models.CharField(max_length=32, default=generate_secret, editable=False)
    # The digest of the inputs on which the exposure check last passed.
    exposure_sha256 = models.CharField(max_length=64, blank=True, editable=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.slug])

    @property
    def kind_instance(self) -> Kind:
        return get_kind(self.kind)

    def ensure_default_track(self) -> None:
        """Every submission needs a track, even if the campaign defines none."""
        if not self.tracks.filter(combination=False).exists():
            self.tracks.update_or_create(name="main", defaults={"combination": False})

    def clean(self) -> None:
        if self.kind not in KIND_PACKAGES:
            return
        supported_metrics = self.kind_instance.metrics
        self.metrics = self.metrics or list(self.kind_instance.default_metrics)
        if not isinstance(self.metrics, list) or any(
            str(metric) not in supported_metrics for metric in self.metrics
        ):
            raise ValidationError({"metrics": f"Choose from {', '.join(supported_metrics)}."})
        self.metrics = list(dict.fromkeys(self.metrics))


class Phase(models.Model):
    class Visibility(models.TextChoices):
        LIVE = "live", "Live: everyone sees scores and names"
        ANONYMOUS = "anonymous", "Anonymous: scores without other teams' names"
        OWN = "own", "Own scores only"
        BLIND = "blind", "Blind until publication"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="phases")
    name = models.CharField(max_length=40, validators=[validate_single_line], default="test")
    opens = models.DateTimeField(default=timezone.now)
    closes = models.DateTimeField(null=True, blank=True)
    submissions_per_direction = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="For each team. Empty means no limit."
    )
    submissions_per_day = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="For each team and direction. Resets at midnight AoE."
    )
    visibility = models.CharField(max_length=20, choices=Visibility, default=Visibility.LIVE)
    published = models.BooleanField(default=False)
    # An import requested publication, which happens once its outputs are scored.
    publication_pending = models.BooleanField(default=False, editable=False)
    was_published = models.BooleanField(default=False, editable=False)  # teams saw their scores
    references_released = models.BooleanField(default=False)
    combination_closes = models.DateTimeField(
        null=True, blank=True, help_text="Set when outputs are released for system combination."
    )

    class Meta:
        ordering = ["opens", "pk"]
        constraints = [models.UniqueConstraint("campaign", "name", name="phase_names_differ")]

    def __str__(self) -> str:
        return self.name

    @property
    def has_opened(self) -> bool:
        return self.opens <= timezone.now()

    @property
    def outputs_released(self) -> bool:
        return self.combination_closes is not None

    @property
    def has_ended(self) -> bool:
        """Whether every track rejects uploads, regardless of the deadlines."""
        return self.published or self.publication_pending or self.references_released

    @property
    def status(self) -> str:
        if self.published:
            return "final"
        is_past_deadline = self.closes is not None and self.closes < timezone.now()
        if self.has_ended or self.outputs_released or is_past_deadline:
            return "closed"
        return "open" if self.has_opened else "upcoming"

    def clean(self) -> None:
        if self.closes and self.opens and self.closes <= self.opens:
            raise ValidationError({"closes": "A phase must close after it opens."})


class Track(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="tracks")
    name = models.CharField(max_length=40, validators=[validate_single_line])
    combination = models.BooleanField(
        "system combination",
        default=False,
        help_text="Opens when you release a closed phase's outputs, with a quota of its own.",
    )

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("campaign", "name", name="track_names_differ")]

    def __str__(self) -> str:
        return self.name


class Dataset(models.Model):
    """Training or dev data, which participants download and baselines train on."""

    class Role(models.TextChoices):
        TRAIN = "train", "Training"
        DEV = "dev", "Dev"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="datasets")
    name = models.CharField(max_length=80, validators=[validate_single_line])
    direction = models.CharField(max_length=40, validators=[validate_direction])
    role = models.CharField(max_length=10, choices=Role, default=Role.TRAIN)
    parts = models.JSONField(default=list)  # [{"name", "sha256"}], the source side first
    shares_references = models.BooleanField(
        "it may hold a test set's references",
        default=False,
        help_text="As a public dev set does. That test set's board then says so.",
    )

    class Meta:
        ordering = ["direction", "pk"]

    def __str__(self) -> str:
        return self.name

    def load_file(self, index: int) -> File:
        return File(self.parts[index]["name"], files.load_bytes(self.parts[index]["sha256"]))

    def load_files(self) -> list[File]:
        return [self.load_file(index) for index in range(len(self.parts))]


class ImportRecord(models.Model):
    """A campaign file's values at its last import: the base of the next import's merge."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="import_records")
    export_id = models.CharField(max_length=64, blank=True)  # "" for the organizer's own file
    entries = models.JSONField(default=dict)  # by table: {"id": primary key, "values": {...}}

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "export_id", name="one_import_record")]

    def __str__(self) -> str:
        return f"{self.campaign} {self.export_id}"


class AuditEntry(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="audit")
    actor = models.CharField(max_length=150)  # a name, so that the entry outlives the account
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return self.text
