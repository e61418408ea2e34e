"""A test set's files, as participants and organizers download them."""

import re

from django.http import Http404

from evaluation.corpus import File
from podium.campaigns.access import Viewer, has_public_names, require_or_404
from podium.campaigns.inventory import RELEASED_FILE_IS_LISTED
from podium.campaigns.models import Dataset, TestSet
from podium.common import files

DOCUMENTS_FILENAME = "documents.tsv"


def sanitize_filename(text: str) -> str:
    return re.sub(r"[^\w+.-]+", "_", text).strip(".")


def make_reference_filename(name: str) -> str:
    return f"ref.{sanitize_filename(name.removeprefix('ref.'))}.txt"


def build_source_file(viewer: Viewer, test_set: TestSet, format_name: str) -> File:
    require_or_404(viewer.can_view_source(test_set.phase))
    kind = viewer.campaign.kind_instance
    if format_name not in kind.source_formats:
        raise Http404
    return kind.write_source(test_set.source, format_name)


def build_references_archive(viewer: Viewer, test_set: TestSet) -> File:
    """Archive the scored segments of the active scoring version's references."""
    require_or_404(viewer.can_view_references(test_set.phase))
    kind, version = viewer.campaign.kind_instance, test_set.active_scoring_version
    source, filter_scored = test_set.source.select_scored(), test_set.source.filter_scored
    members = [
        File(make_reference_filename(name), kind.write_output(filter_scored(text), source).data)
        for name, text in version.load_references().items()
    ]
    if test_set.domains:
        pairs = zip(source.domains, source.documents, strict=True)
        table = "".join(f"{domain}\t{document}\n" for domain, document in pairs)
        members.append(File(DOCUMENTS_FILENAME, table.encode()))
    return files.create_zip(
        f"{test_set.direction}.references.v{version.reference_version}.zip", members
    )


def build_released_outputs_archive(viewer: Viewer, test_set: TestSet) -> File:
    require_or_404(viewer.can_view_data() and test_set.phase.outputs_released)
    return files.create_zip(f"{test_set.direction}.outputs.zip", load_released_files(test_set))


def load_released_files(test_set: TestSet) -> list[File]:
    """Return the combination archive's members, without submissions that are no longer listed."""
    listed = test_set.released_files.filter(RELEASED_FILE_IS_LISTED).order_by("path")
    digests = dict(listed.values_list("path", "sha256"))
    # Scoring a dev output would identify its team on the dev board.
    includes_dev = has_public_names(test_set.phase)
    return [
        File(path, files.load_bytes(digest))
        for path, digest in digests.items()
        if not path.startswith("dev/") or (includes_dev and f"test/{path[4:]}" in digests)
    ]


def load_dataset_file(viewer: Viewer, pk: int, index: int) -> File:
    dataset = viewer.campaign.datasets.filter(pk=pk).first()
    if dataset is None or not viewer.can_view_data() or not 0 <= index < len(dataset.parts):
        raise Http404
    return File(make_dataset_filename(dataset, index), dataset.load_file(index).data)


def make_dataset_filename(dataset: Dataset, index: int) -> str:
    """The name is unique in the campaign, so that recipes can use one directory for all files."""
    return f"{dataset.pk}-{index + 1}.{sanitize_filename(dataset.parts[index]['name'])}"
