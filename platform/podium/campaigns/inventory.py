"""The inputs of the exposure check: a campaign's hidden references, and its downloads."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from operator import attrgetter

from django.db.models import Q

from evaluation.exposure.fingerprints import Hashes, ReferenceFingerprint
from podium.campaigns import fingerprints
from podium.campaigns.models import Campaign, Dataset, TestSet

# Rows of `TestSet.released_files` that are in the archive now.
RELEASED_FILE_IS_LISTED = Q(submission=None) | Q(
    submission__status="active", submission__team__approved=True
)


class DownloadCategory(Enum):
    DATA = auto()  # compared together, since a reference may be split over several files
    DECLARED = auto()  # a dataset that may contain references
    OUTPUT = auto()  # compared separately, and only a copy is an exposure


@dataclass(frozen=True)
class ReferenceEntry:
    label: str
    test_set: TestSet
    load_fingerprint: partial[ReferenceFingerprint]


@dataclass(frozen=True)
class Download:
    """Text that a team or visitor can obtain now, or will when a phase opens."""

    label: str
    category: DownloadCategory
    load_index: partial[Hashes]
    remedy: str
    source_test_set: TestSet | None = None
    dataset: Dataset | None = None


def list_test_sets(campaign: Campaign) -> list[TestSet]:
    test_sets = TestSet.objects.filter(phase__campaign=campaign).select_related("phase__campaign")
    return list(test_sets.prefetch_related("scoring_versions"))


def list_references(test_set: TestSet) -> Iterator[ReferenceEntry]:
    """Yield the references on the board, and those that a rescore is switching to."""
    versions = sorted(test_set.scoring_versions.all(), key=attrgetter("pk"))
    version_by_digest = {
        version.references_sha256: version
        for version in versions
        if version.pk == test_set.scoring_version_id or version is versions[-1]
    }
    for digest, version in version_by_digest.items():
        for name in version.reference_names:
            yield ReferenceEntry(
                f"“{version.reference_filenames.get(name, name)}” of {test_set}",
                test_set,
                partial(
                    fingerprints.load_reference_fingerprint,
                    test_set.campaign.kind,
                    test_set.source_sha256,
                    digest,
                    name,
                ),
            )


def list_hidden_references(test_sets: list[TestSet]) -> list[ReferenceEntry]:
    hidden = [test_set for test_set in test_sets if not test_set.phase.references_released]
    return [reference for test_set in hidden for reference in list_references(test_set)]


def list_downloads(campaign: Campaign, test_sets: list[TestSet]) -> Iterator[Download]:
    for name in ("description", "rules"):
        if text := getattr(campaign, name):
            load_index = partial(fingerprints.load_text_index, campaign.kind, text)
            yield Download(
                f"the campaign's {name}", DownloadCategory.DATA, load_index, "Remove that text"
            )
    for dataset in campaign.datasets.all():
        yield describe_dataset(dataset)
    for test_set in test_sets:
        yield from _list_test_set_downloads(test_set)
        yield from _list_output_downloads(test_set)


def describe_dataset(dataset: Dataset) -> Download:
    names, digests = ([part[key] for part in dataset.parts] for key in ("name", "sha256"))
    return Download(
        f"the dataset “{dataset}” ({', '.join(names)})",
        DownloadCategory.DECLARED if dataset.shares_references else DownloadCategory.DATA,
        partial(
            fingerprints.load_file_index, dataset.campaign.kind, dataset.direction, digests, names
        ),
        "Remove those lines from the dataset",
        dataset=dataset,
    )


def _list_test_set_downloads(test_set: TestSet) -> Iterator[Download]:
    kind_name, direction = test_set.campaign.kind, test_set.direction
    filename = f" “{test_set.source_filename}”" if test_set.source_filename else ""
    yield Download(
        f"the source{filename} of {test_set}",
        DownloadCategory.DATA,
        partial(fingerprints.load_source_index, kind_name, direction, test_set.source_sha256),
        "Use different texts",
        source_test_set=test_set,
    )
    if test_set.phase.references_released:
        for reference in list_references(test_set):
            yield Download(
                f"the released reference {reference.label}",
                DownloadCategory.DATA,
                partial(
                    fingerprints.load_reference_index,
                    kind_name,
                    direction,
                    *reference.load_fingerprint.args[1:],
                ),
                "Use different texts in the two phases",
            )


def _list_output_downloads(test_set: TestSet) -> Iterator[Download]:
    load_index = partial(fingerprints.load_file_index, test_set.campaign.kind, test_set.direction)
    released = test_set.released_files.filter(RELEASED_FILE_IS_LISTED).order_by("path")
    for file in released.select_related("submission__team", "submission__upload"):
        submission = file.submission
        name = f"“{submission.upload}” of {submission}" if submission else f"“{file.path}”"
        yield Download(
            f"the file {name} in the combination archive of {test_set}",
            DownloadCategory.OUTPUT if "/" in file.path else DownloadCategory.DATA,
            partial(load_index, [file.sha256]),
            "Hide that submission under All submissions" if submission else "Use different texts",
        )
    baselines = test_set.baselines.filter(submission__status="active")
    for system, digest in baselines.values_list("system", "submission__upload__sha256"):
        yield Download(
            f"the output of the baseline {system} for {test_set}",
            DownloadCategory.OUTPUT,
            partial(load_index, [digest]),
            "Do without that baseline",
        )
