"""Training and dev data, which teams download."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from evaluation.corpus import File
from podium.campaigns.audit import Actor, create_audit_entry
from podium.campaigns.exposure import guard_exposure
from podium.campaigns.fingerprints import load_file_index
from podium.campaigns.models import Campaign, Dataset
from podium.common import files
from podium.common.errors import ConflictError

type DatasetParts = list[dict[str, str]]


def store_parts(kind_name: str, direction: str, parts: Sequence[File]) -> DatasetParts:
    """Read and store a dataset's files. It is slow, so call it outside any transaction."""
    digests = [files.store_bytes(part.data) for part in parts]
    load_file_index(kind_name, direction, digests, [part.name for part in parts])
    return [
        {"name": PurePosixPath(part.name).name, "sha256": digest}
        for part, digest in zip(parts, digests, strict=True)
    ]


def create_dataset(
    *, campaign: Campaign, name: str, direction: str, by: Actor, **values: Any
) -> Dataset:
    with guard_exposure(campaign):
        if campaign.datasets.filter(name=name, direction=direction).exists():
            raise ConflictError(
                f"There is already a dataset called “{name}” for {direction}. "
                "Choose another name, or delete that one first."
            )
        create_audit_entry(campaign, by, f"Added the dataset {name}.")
        return campaign.datasets.create(name=name, direction=direction, **values)
