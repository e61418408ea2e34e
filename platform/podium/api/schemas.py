"""The API's responses."""

from datetime import datetime
from typing import Any

from ninja import Field, Schema

from podium.submissions.listing import SubmissionEntry


class Problem(Schema):
    detail: str


def add_error_responses(success_responses: dict[int, Any]) -> dict[Any, Any]:
    return {**success_responses, frozenset({400, 401, 403, 404, 409, 413, 429, 503}): Problem}


class Page(Schema):
    limit: int = Field(100, ge=1, le=500)
    offset: int = Field(0, ge=0, le=10**9)

    @property
    def item_slice(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


class CampaignSummary(Schema):
    slug: str
    name: str
    kind: str
    access: str


class TestSetOut(Schema):
    direction: str
    segment_count: int
    domains: list[str]


class PhaseOut(Schema):
    name: str
    status: str
    opens: datetime
    closes: datetime | None
    combination_closes: datetime | None
    submissions_per_direction: int | None
    submissions_per_day: int | None
    visibility: str
    references_released: bool
    test_sets: list[TestSetOut]


class TrackOut(Schema):
    name: str
    combination: bool


class CampaignOut(CampaignSummary):
    description: str
    rules: str
    metrics: list[str]
    cased: bool
    shares_references: bool
    phases: list[PhaseOut]
    tracks: list[TrackOut]


class RowOut(Schema):
    id: int
    rank: int | None
    rank_range: list[int] | None
    cluster: int | None
    team: str
    system: str
    track: str
    primary: bool
    baseline: bool
    scores: dict[str, float]
    ci: dict[str, list[float]]
    from_top: float | None
    from_baseline: float | None


class BoardOut(Schema):
    direction: str
    phase: str
    sort: str
    reference_version: int
    shares_references: bool
    cleanup_version: str
    signatures: dict[str, str]
    command: str
    rows: list[RowOut]


class TeamLineOut(Schema):
    team: str
    wins: int
    rows: dict[str, RowOut]


class OverviewOut(Schema):
    directions: list[str]
    teams: list[TeamLineOut]


class DownloadOut(Schema):
    name: str
    direction: str
    urls: list[str]


class QuotaOut(Schema):
    phase: str
    direction: str
    combination: bool
    closes: datetime | None
    left: int | None
    left_today: int | None
    resets: datetime
    refusal: str


class TeamOut(Schema):
    name: str
    approved: bool
    invitation: str
    members: list[str]
    quotas: list[QuotaOut]


class NoteOut(Schema):
    code: str
    message: str


class PartOut(Schema):
    direction: str
    origin: str
    notes: list[NoteOut]


class SubmissionOut(PartOut):
    id: int
    team: str
    phase: str
    track: str
    system: str
    description: str
    state: str
    status: str
    reason: str
    primary: bool
    received_at: datetime
    sha256: str
    cleanup: list[str]
    scores: dict[str, float] | None
    signatures: dict[str, str]
    reference_version: int


class UploadOut(Schema):
    id: int
    sha256: str
    submissions: list[SubmissionOut]
    unconfirmed: list[PartOut]


class Summary(Schema):
    campaign: str
    summary: str


class ImportOut(Summary):
    changes: list[str]


def serialize_submission(entry: SubmissionEntry) -> dict[str, Any]:
    submission = entry.submission
    return {
        "id": submission.id,
        "system": submission.system,
        "description": submission.description,
        "state": submission.state,
        "status": submission.status,
        "reason": submission.reason,
        "received_at": submission.received_at,
        "origin": submission.origin,
        "notes": submission.notes,
        "team": submission.team.name,
        "phase": submission.phase.name,
        "direction": submission.test_set.direction,
        "track": submission.track.name,
        "primary": entry.is_primary,
        "sha256": submission.upload.sha256,
        "cleanup": entry.cleanup_steps,
        "scores": entry.scores,
        "signatures": entry.signatures,
        "reference_version": submission.test_set.active_scoring_version.reference_version,
    }
