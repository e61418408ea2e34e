"""Creating test sets, and new scoring versions when references or scoring settings change."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from django.db import transaction

from evaluation.corpus import File, Source
from evaluation.errors import InputError
from podium.campaigns import lifecycle
from podium.campaigns.exposure import guard_exposure
from podium.campaigns.fingerprints import cache_test_set
from podium.campaigns.models import Campaign, Phase, ScoringVersion, TestSet
from podium.common import files
from podium.common.errors import ConflictError
from podium.jobs.models import Job
from podium.jobs.queue import enqueue_job

MAX_REFERENCES = 16
MAX_DOMAINS = 30
type References = Mapping[str, list[str]]


@dataclass(frozen=True)
class StoredReferences:
    sha256: str
    names: list[str]
    filenames: dict[str, str] = field(default_factory=dict)  # by name


@dataclass(frozen=True)
class StoredTestSet:
    direction: str
    source_values: dict[str, Any]  # the columns of `TestSet` that describe its source
    references: StoredReferences


def map_filenames(references: References, reference_files: Sequence[File]) -> dict[str, str]:
    """Map each reference to its filename, or to all filenames if one file contains several."""
    filenames = [file.name for file in reference_files]
    if len(filenames) != len(references):
        filenames = [", ".join(filenames)] * len(references)
    return dict(zip(references, filenames, strict=True))


def store_references(references: References, filenames: Mapping[str, str]) -> StoredReferences:
    if not 1 <= len(references) <= MAX_REFERENCES:
        raise InputError(f"A test set needs between 1 and {MAX_REFERENCES} references.")
    if any(not 0 < len(name) <= 100 or not name.isprintable() for name in references):
        raise InputError("A reference's name must be one line of at most 100 characters.")
    known_filenames = {name: filenames[name] for name in references if name in filenames}
    return StoredReferences(files.store_json(references), list(references), known_filenames)


def store_test_set(
    kind_name: str,
    source: Source,
    references: dict[str, list[str]],
    *,
    source_file: File,
    reference_files: Sequence[File],
) -> StoredTestSet:
    """Store a test set's text. It is slow, so call it outside any transaction."""
    filenames = map_filenames(references, reference_files or [source_file])
    stored_references = store_references(references, filenames)
    cache_test_set(kind_name, source, references)
    domains = sorted(set(source.filter_scored(source.domains)) - {""})
    source_values = {
        "source_sha256": files.store_json(asdict(source)),
        "source_filename": source_file.name,
        "segment_count": len(source.segments),
        # Each domain gets its own standings, which is too expensive above MAX_DOMAINS.
        "domains": domains if 1 < len(domains) <= MAX_DOMAINS else [],
    }
    return StoredTestSet(source.direction, source_values, stored_references)


def create_test_set(*, phase: Phase, stored: StoredTestSet) -> TestSet:
    with guard_exposure(phase.campaign):
        lifecycle.authorize_test_set_addition(phase)
        if phase.test_sets.filter(direction=stored.direction).exists():
            raise ConflictError(f"{phase} already has a test set for {stored.direction}.")
        test_set = phase.test_sets.create(direction=stored.direction, **stored.source_values)
        _start_scoring_version(test_set, stored.references, force=True)
    return test_set


def replace_source(*, test_set: TestSet, stored: StoredTestSet) -> None:
    with guard_exposure(test_set.campaign):
        lifecycle.authorize_board_change(test_set.phase)
        if test_set.submissions.exists():
            raise ConflictError(f"{test_set} has submissions, so its source can no longer change.")
        if test_set.phase.references_released:
            raise ConflictError(
                f"The references of {test_set} are released, so its source is final."
            )
        for name, value in stored.source_values.items():
            setattr(test_set, name, value)
        test_set.save(update_fields=list(stored.source_values))
        _start_scoring_version(test_set, stored.references)


def replace_references(*, test_set: TestSet, references: StoredReferences) -> bool:
    """Return whether `references` differ from those in use."""
    with guard_exposure(test_set.campaign):
        lifecycle.authorize_board_change(test_set.phase)
        if references.sha256 == test_set.get_latest_scoring_version().references_sha256:
            return False
        return _start_scoring_version(test_set, references)


@transaction.atomic
def rescore_test_set(*, test_set: TestSet, force: bool = False) -> bool:
    """Rescore with the campaign's settings, unless they are in use or the phase is published."""
    lifecycle.lock_phase(test_set.phase)
    if test_set.phase.published:
        return False
    latest_version = test_set.get_latest_scoring_version()
    references = StoredReferences(
        latest_version.references_sha256,
        latest_version.reference_names,
        latest_version.reference_filenames,
    )
    return _start_scoring_version(test_set, references, force=force)


def apply_settings(*, campaign: Campaign, force: bool = False) -> int:
    """Apply the settings of `campaign` to unpublished test sets, and count those rescored."""
    test_sets = TestSet.objects.filter(phase__campaign=campaign)
    return sum(rescore_test_set(test_set=test_set, force=force) for test_set in test_sets)


def _start_scoring_version(
    test_set: TestSet, references: StoredReferences, *, force: bool = False
) -> bool:
    campaign, kind = test_set.campaign, test_set.campaign.kind_instance
    kind.require(test_set.lang, campaign.metrics)
    previous = test_set.scoring_versions.order_by("pk").last()
    values = {
        "metrics": campaign.metrics,
        "cased": campaign.cased,
        "cleanup_version": kind.cleanup_version,
        "references_sha256": references.sha256,
    }
    if not force and all(getattr(previous, key, None) == value for key, value in values.items()):
        return False
    has_same_references = previous is not None and previous.references_sha256 == references.sha256
    version = ScoringVersion.objects.create(
        test_set=test_set,
        reference_version=(previous.reference_version if previous else 0)
        + (not has_same_references),
        reference_names=references.names,
        reference_filenames=references.filenames,
        **values,
    )
    if test_set.submissions.exists():
        enqueue_job(Job.Action.RANK, test_set.pk, campaign_id=campaign.pk)
    else:
        test_set.scoring_version = version
        test_set.save(update_fields=["scoring_version"])
    return True
