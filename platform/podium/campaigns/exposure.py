"""The check that no download contains a hidden reference. It guards every relevant change."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np
from django.db import transaction

from evaluation.arrays import Mask
from evaluation.errors import InputError
from evaluation.exposure.fingerprints import VERSION, Overlap, search_index
from podium.campaigns import fingerprints
from podium.campaigns.audit import create_audit_entry
from podium.campaigns.inventory import (
    Download,
    DownloadCategory,
    ReferenceEntry,
    list_downloads,
    list_hidden_references,
    list_test_sets,
)
from podium.campaigns.lifecycle import lock_campaign
from podium.campaigns.models import Campaign, Dataset, TestSet
from podium.common import files
from podium.common.errors import ConflictError

logger = logging.getLogger(__name__)
_guarded_campaign_id: ContextVar[int | None] = ContextVar("guarded_campaign_id", default=None)
_MAX_LISTED_DOWNLOADS = 3


@dataclass(frozen=True)
class Exposure:
    reference: ReferenceEntry
    downloads: list[Download]  # the largest overlap first
    overlap: Overlap

    def format_message(self) -> str:
        labels = " and ".join(download.label for download in self.downloads[:_MAX_LISTED_DOWNLOADS])
        return (
            f"Teams could download {self.overlap.share:.0%} of the hidden references "
            f"{self.reference.label}, in {labels}."
        )


class ReferenceComparison:
    """One reference's matches in any number of downloads."""

    def __init__(self, reference: ReferenceEntry) -> None:
        self.reference, self.fingerprint = reference, reference.load_fingerprint()
        self.limits = reference.test_set.campaign.kind_instance.overlap_limits
        self.matches: list[tuple[Download, Mask]] = []

    def find_exposure(self, *categories: DownloadCategory) -> Exposure | None:
        matches = [match for match in self.matches if match[0].category in categories]
        measure_overlap = self.fingerprint.measure_overlap
        for download, mask in matches:
            is_output = download.category is DownloadCategory.OUTPUT
            if is_output and (overlap := measure_overlap(mask)).share > self.limits.output_share:
                return Exposure(self.reference, [download], overlap)
        data_matches = [
            match for match in matches if match[0].category is not DownloadCategory.OUTPUT
        ]
        data_mask = self._merge_masks(data_matches)
        # Overlap of a reference with its own source, as in text normalization, is expected.
        source_mask = self._merge_masks(
            [match for match in self.matches if match[0].source_test_set == self.reference.test_set]
        )
        overlap = measure_overlap(data_mask)
        if (
            overlap.share <= self.limits.share
            and measure_overlap(data_mask & ~source_mask).distinctive_share
            <= self.limits.distinctive_share
        ):
            return None
        shares = [(measure_overlap(mask).share, download) for download, mask in data_matches]
        shares.sort(key=lambda pair: -pair[0])
        downloads = [download for share, download in shares if share >= shares[0][0] / 10]
        return Exposure(self.reference, downloads, overlap)

    def measure_overlap(self, download: Download) -> Overlap:
        matches = [match for match in self.matches if match[0] is download]
        return self.fingerprint.measure_overlap(self._merge_masks(matches))

    def _merge_masks(self, matches: Sequence[tuple[Download, Mask]]) -> Mask:
        merged = np.zeros(len(self.fingerprint.hashes), bool)
        for _, match_mask in matches:
            merged |= match_mask
        return merged


def compare_references(
    references: Sequence[ReferenceEntry], downloads: Sequence[Download]
) -> list[ReferenceComparison]:
    """Load one download's index at a time, since a corpus may have hundreds of megabytes."""
    comparisons = [ReferenceComparison(reference) for reference in references]
    for download in downloads if comparisons else ():
        index = download.load_index()
        for comparison in comparisons:
            if (match_mask := search_index(index, comparison.fingerprint.hashes)).any():
                comparison.matches.append((download, match_mask))
    return comparisons


@contextmanager
def guard_exposure(campaign: Campaign, *, declare: bool = False) -> Iterator[None]:
    """Make the block's changes in one transaction, and roll it back if they expose a reference.

    Nested guards leave the check to the outermost. With `declare`, an exposure is not rejected but
    recorded, so that the boards state that the references are public.
    """
    if _guarded_campaign_id.get() == campaign.pk:
        with transaction.atomic():
            yield
        return
    with transaction.atomic(), _guarded_campaign_id.set(campaign.pk):
        lock_campaign(campaign)
        yield
        _check_campaign(Campaign.objects.get(pk=campaign.pk), declare=declare)


def measure_hidden_share(test_set: TestSet, sha256: str) -> float:
    """Return the largest share of any hidden reference that the upload `sha256` contains."""
    campaign = test_set.campaign
    test_sets = [other for other in list_test_sets(campaign) if not other.shares_references]
    if not (references := list_hidden_references(test_sets)):
        return 0
    try:
        index = fingerprints.load_file_index(campaign.kind, test_set.direction, [sha256])
    except InputError:  # an archive with a member that is not text, such as a system description
        return 0
    return max(
        fingerprint.measure_overlap(search_index(index, fingerprint.hashes)).share
        for fingerprint in (reference.load_fingerprint() for reference in references)
    )


def declare_stored_exposures() -> None:
    """Check campaigns that were stored before this version of the check. They must still open."""
    for campaign in Campaign.objects.all():
        try:
            with guard_exposure(campaign, declare=True):
                pass
        except (InputError, OSError) as error:
            extra = {"campaign": campaign.slug, "error": type(error).__name__}
            logger.warning("The exposure check could not read a stored file", extra=extra)


def _check_campaign(campaign: Campaign, *, declare: bool) -> None:
    if campaign.shares_references:
        return None
    test_sets = list_test_sets(campaign)
    references = list_hidden_references(test_sets)
    downloads = list(list_downloads(campaign, test_sets))
    reference_inputs = [
        (reference.test_set.pk, reference.load_fingerprint.args) for reference in references
    ]
    inputs = [VERSION, reference_inputs]
    inputs += [(download.category.name, download.load_index.args) for download in downloads]
    digest = files.compute_digest(files.encode_json(inputs))
    if digest == campaign.exposure_sha256:
        return None
    shared_ids = set()
    for comparison in compare_references(references, downloads):
        if exposure := comparison.find_exposure(DownloadCategory.DATA, DownloadCategory.OUTPUT):
            if declare:
                _declare_exposure(campaign, exposure)
                return _check_campaign(campaign, declare=True)
            raise ConflictError(
                f"{exposure.format_message()} {exposure.downloads[0].remedy}. "
                "If the references are not secret, say so under Settings or with "
                "shares_references = true."
            )
        if comparison.find_exposure(DownloadCategory.DATA, DownloadCategory.DECLARED):
            shared_ids.add(comparison.reference.test_set.pk)
    for test_set in test_sets:
        is_hidden = not test_set.phase.references_released
        if is_hidden and test_set.references_in_dataset != (test_set.pk in shared_ids):
            test_set.references_in_dataset = test_set.pk in shared_ids
            test_set.save(update_fields=["references_in_dataset"])
    Campaign.objects.filter(pk=campaign.pk).update(exposure_sha256=digest)
    return None


def _declare_exposure(campaign: Campaign, exposure: Exposure) -> None:
    if dataset := exposure.downloads[0].dataset:
        Dataset.objects.filter(pk=dataset.pk).update(shares_references=True)
    else:
        campaign.shares_references = True
        campaign.save(update_fields=["shares_references"])
    text = f"{exposure.format_message()} The boards now say that the references are public."
    create_audit_entry(campaign, None, text)
