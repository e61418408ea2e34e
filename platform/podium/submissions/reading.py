"""Parsing an upload and checking it against the source, without access to the references."""

from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.corpus import File, Note
from podium.campaigns.models import Team, TestSet
from podium.common import files
from podium.submissions.models import Submission


@dataclass(frozen=True)
class UploadPart:
    """The output that an uploaded file holds for one test set."""

    test_set: TestSet
    segments: list[str]
    origin: str
    notes: list[Note]


def read_upload(*, file: File, test_sets: Sequence[TestSet], team: Team) -> list[UploadPart]:
    kind = team.campaign.kind_instance
    test_sets_by_direction = {test_set.direction: test_set for test_set in test_sets}
    parts = []
    for output in kind.read_outputs(file, [test_set.source for test_set in test_sets]):
        test_set = test_sets_by_direction[output.direction]
        notes = kind.check(output.segments, test_set.source)
        repeat_notes = _check_repeat(team, test_set, output.segments)
        parts.append(UploadPart(test_set, output.segments, output.origin, [*notes, *repeat_notes]))
    return parts


def _check_repeat(team: Team, test_set: TestSet, segments: list[str]) -> list[Note]:
    digest = files.compute_digest(files.encode_json(segments))
    identical = team.submissions.filter(test_set=test_set, segments_sha256=digest)
    earlier = identical.filter(state__in=Submission.SCORABLE).first()
    if earlier is None:
        return []
    return [Note("repeat", f"It is identical to your earlier submission “{earlier.system}”.")]
