"""Adding a test set or a reference from single files, without a campaign file."""

from collections.abc import Sequence
from itertools import chain, count

from evaluation.corpus import File
from podium.accounts.models import User
from podium.bundles.reading import store_embedded_outputs
from podium.bundles.submissions import submit_output
from podium.campaigns import test_sets
from podium.campaigns.audit import create_audit_entry
from podium.campaigns.exposure import guard_exposure
from podium.campaigns.models import Phase, TestSet
from podium.campaigns.test_sets import StoredReferences, store_references
from podium.common.errors import ConflictError


def add_test_set(
    *,
    phase: Phase,
    direction: str,
    source: File,
    references: Sequence[File],
    documents: File | None,
    by: User,
) -> TestSet:
    """Systems that `source` holds become submissions."""
    campaign = phase.campaign
    corpus = campaign.kind_instance.read_corpus(direction, source, references, documents)
    stored = test_sets.store_test_set(
        campaign.kind,
        corpus.source,
        corpus.references,
        source_file=source,
        reference_files=references,
    )
    outputs = store_embedded_outputs(corpus, campaign.kind_instance)
    with guard_exposure(campaign):
        test_set = test_sets.create_test_set(phase=phase, stored=stored)
        for output in outputs:
            submit_output(test_set, output)
        create_audit_entry(campaign, by, f"Added the test set {test_set}.")
    return test_set


def add_reference(*, test_set: TestSet, file: File, replaced_name: str, by: User) -> None:
    """The references in `file` replace the one called `replaced_name`, unless that is empty."""
    new_references = test_set.campaign.kind_instance.read_references(file, test_set.source)
    with guard_exposure(test_set.campaign):
        merged = _merge_references(test_set, new_references, replaced_name, file.name)
        if not test_sets.replace_references(test_set=test_set, references=merged):
            raise ConflictError("That file is the same as the reference in use.")
        change = (
            f"Replaced the reference {replaced_name} of"
            if replaced_name
            else "Added a reference to"
        )
        create_audit_entry(test_set.campaign, by, f"{change} {test_set}.")


def _merge_references(
    test_set: TestSet, new_references: dict[str, list[str]], replaced_name: str, filename: str
) -> StoredReferences:
    newest_version = test_set.get_latest_scoring_version()
    merged, filenames = newest_version.load_references(), dict(newest_version.reference_filenames)
    if replaced_name and len(new_references) == 1:
        merged[replaced_name], filenames[replaced_name] = (
            next(iter(new_references.values())),
            filename,
        )
    else:
        merged.pop(replaced_name, None)
        for name, segments in new_references.items():
            candidates = chain([name], (f"{name}-{number}" for number in count(len(merged) + 1)))
            unique_name = next(candidate for candidate in candidates if candidate not in merged)
            merged[unique_name], filenames[unique_name] = segments, filename
    return store_references(merged, filenames)
