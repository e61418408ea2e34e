"""Updating a campaign from a bundle in two steps: a preview, then its confirmation."""

from dataclasses import dataclass, replace

from evaluation.corpus import File
from podium.accounts.models import User
from podium.bundles.importing import ImportResult, import_campaign
from podium.bundles.sources import ZipBundle
from podium.campaigns.models import Campaign
from podium.common import files


@dataclass(frozen=True)
class Preview:
    filename: str
    bundle_sha256: str
    overwrite: bool
    changes_sha256: str = ""  # of the changes that the organizer has seen


def store_bundle(file: File, *, overwrite: bool) -> Preview:
    return Preview(file.name, files.store_bytes(file.data), overwrite)


def apply_preview(
    *, campaign: Campaign, preview: Preview, by: User
) -> tuple[ImportResult, Preview | None]:
    """Commit the update if its changes are the previewed ones, or else return a new preview."""
    result = import_campaign(
        bundle=ZipBundle(File(preview.filename, files.load_bytes(preview.bundle_sha256))),
        by=by,
        slug=campaign.slug,
        overwrite=preview.overwrite,
        confirm=lambda result: _hash_changes(result) == preview.changes_sha256,
    )
    new_preview = replace(preview, changes_sha256=_hash_changes(result))
    return result, None if new_preview == preview else new_preview


def _hash_changes(result: ImportResult) -> str:
    return files.compute_digest(files.encode_json(result.changes))
