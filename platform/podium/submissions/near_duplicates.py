"""Submissions that may be copies of each other or of a reference."""

from dataclasses import dataclass

from evaluation.diagnostics import similarity
from podium.campaigns.models import TestSet
from podium.submissions.models import Submission


@dataclass(frozen=True)
class NearDuplicates:
    pairs: list[tuple[Submission, Submission, float]]  # of different teams, with their similarity
    close_to_reference: list[tuple[Submission, float]]


def find_near_duplicates(test_set: TestSet) -> NearDuplicates:
    version = test_set.active_scoring_version
    results = version.results.defer("statistics").select_related("submission__team")
    outputs = {result.submission: result.load_cleaned_segments() for result in results}
    references = list(version.load_cleaned_references().values())
    return NearDuplicates(
        [
            pair
            for pair in similarity.find_near_duplicates(outputs)
            if pair[0].team_id != pair[1].team_id
        ],
        similarity.find_reference_copies(outputs, references),
    )
