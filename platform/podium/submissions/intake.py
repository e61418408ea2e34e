"""The single entry point for submissions: teams' uploads, imports and baselines."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from evaluation.corpus import File
from podium.accounts.models import User
from podium.accounts.rates import count_upload
from podium.campaigns.access import Viewer
from podium.campaigns.lifecycle import lock_phase_for_upload
from podium.campaigns.models import Phase, Team, TestSet, Track
from podium.common import files
from podium.common.errors import ConflictError
from podium.jobs.models import Job
from podium.jobs.queue import enqueue_job
from podium.submissions.models import Submission, Upload
from podium.submissions.quota import compute_quotas
from podium.submissions.reading import UploadPart, read_upload

CONFIRMATION_TIMEOUT = timedelta(minutes=30)
FAIR_QUEUE_INTERVAL = timedelta(seconds=5)


@dataclass(frozen=True)
class SubmissionMetadata:
    """The fields of a submission that its team supplies."""

    track: Track
    system: str
    description: str = ""
    tokenized: bool = False


def check_upload(
    *, viewer: Viewer, user: User, file: File, test_sets: Sequence[TestSet]
) -> list[UploadPart]:
    """Read and check `file` without submitting or storing it."""
    if not viewer.can_view_source(test_sets[0].phase):
        raise ConflictError(f"The {test_sets[0].phase} phase has not opened yet.")
    count_upload(user)
    return read_upload(file=file, test_sets=test_sets, team=viewer.require_team())


def query_unconfirmed_uploads(team: Team) -> QuerySet[Upload]:
    earliest_time = timezone.now() - CONFIRMATION_TIMEOUT
    return team.uploads.filter(pending__isnull=False, received_at__gt=earliest_time)


def create_upload(
    *,
    team: Team,
    user: User,
    file: File,
    test_sets: Sequence[TestSet],
    metadata: SubmissionMetadata,
    is_confirmed: bool = False,
    retry_key: str = "",
) -> Upload:
    """Store `file` and submit it, unless its team must first confirm notes or a split."""
    received_at = timezone.now()
    if earlier_upload := _find_retried_upload(team, retry_key, file, test_sets):
        return earlier_upload
    count_upload(user)
    upload_quotas = compute_quotas(
        team, test_sets, at=received_at, is_combination=metadata.track.combination
    )
    if all(quota.refusal for quota in upload_quotas):
        # Before parsing, whose errors would reveal the source of an unopened phase.
        raise ConflictError(upload_quotas[0].refusal)
    parts = read_upload(file=file, test_sets=test_sets, team=team)
    upload = store_upload(team=team, file=file, user=user, received_at=received_at)
    upload.retry_key = retry_key
    pending_parts = [prepare_submission_fields(part, metadata) for part in parts]
    with transaction.atomic():
        _lock_phase_and_team(team, pending_parts)
        if earlier_upload := _find_retried_upload(team, retry_key, file, test_sets):
            return earlier_upload
        upload.pending = pending_parts
        upload.save()
        if is_confirmed or (len(test_sets) == 1 and not parts[0].notes):
            _submit_pending_parts(upload)
    return upload


@transaction.atomic
def confirm_upload(*, upload: Upload) -> None:
    """Submit a pending upload. Deadlines and quotas apply as of its `received_at`."""
    _lock_phase_and_team(upload.team, upload.pending or [])
    upload.refresh_from_db()
    if upload.pending is None:
        return
    if timezone.now() > upload.received_at + CONFIRMATION_TIMEOUT:
        raise ConflictError(
            "This file waited more than 30 minutes for confirmation. Upload it again."
        )
    _submit_pending_parts(upload)


def store_upload(
    *, team: Team, file: File, user: User | None = None, received_at: datetime | None = None
) -> Upload:
    """Store the bytes of `file`, and return an unsaved `Upload` that refers to them."""
    return Upload(
        team=team,
        user=user,
        filename=PurePosixPath(file.name).name[-255:],
        sha256=files.store_bytes(file.data),
        received_at=received_at or timezone.now(),
    )


def prepare_submission_fields(part: UploadPart, metadata: SubmissionMetadata) -> dict[str, Any]:
    """Store the segments of `part`, and return the submission's fields for `Upload.pending`."""
    return {
        "test_set_id": part.test_set.pk,
        "track_id": metadata.track.pk,
        "system": metadata.system,
        "description": metadata.description,
        "tokenized": metadata.tokenized,
        "segments_sha256": files.store_json(part.segments),
        "origin": part.origin,
        "notes": [asdict(note) for note in part.notes],
    }


def create_submission(*, upload: Upload, **fields: Any) -> Submission:
    """Create a submission and its scoring job, in the caller's transaction."""
    team = upload.team
    # Each queued submission of a team defers its next one, so that no team starves the others.
    queued_count = team.submissions.filter(state=Submission.State.QUEUED).count()
    sort_time = timezone.now() + FAIR_QUEUE_INTERVAL * queued_count
    submission = upload.submissions.create(team=team, received_at=upload.received_at, **fields)
    enqueue_job(Job.Action.SCORE, submission.pk, campaign_id=team.campaign.pk, sort_time=sort_time)
    return submission


def _submit_pending_parts(upload: Upload) -> None:
    pending_parts, upload.pending = upload.pending or [], None
    upload.save(update_fields=["pending"])
    for fields in pending_parts:
        test_set = TestSet.objects.select_related("phase").filter(pk=fields["test_set_id"]).first()
        track = Track.objects.filter(pk=fields["track_id"]).first()
        if test_set is None or track is None:
            raise ConflictError("The campaign's set-up has changed. Upload the file again.")
        [quota] = compute_quotas(
            upload.team, [test_set], at=upload.received_at, is_combination=track.combination
        )
        if quota.refusal:
            raise ConflictError(quota.refusal)
        create_submission(upload=upload, **fields)


def _lock_phase_and_team(team: Team, pending_parts: Sequence[dict[str, Any]]) -> None:
    """No upload may race a publication, and no two may take the last slot of a quota."""
    test_set_ids = [fields["test_set_id"] for fields in pending_parts]
    if phase := Phase.objects.filter(test_sets__in=test_set_ids).first():  # they share one phase
        lock_phase_for_upload(phase)
    Team.objects.select_for_update(no_key=True).get(pk=team.pk)


def _find_retried_upload(
    team: Team, retry_key: str, file: File, test_sets: Sequence[TestSet]
) -> Upload | None:
    if not retry_key:
        return None
    identical_uploads = team.uploads.filter(
        retry_key=retry_key, sha256=files.compute_digest(file.data)
    )
    # A failed or withdrawn attempt does not make a new one a duplicate.
    return identical_uploads.filter(
        submissions__test_set__in=test_sets,
        submissions__state__in=Submission.SCORABLE,
        submissions__status=Submission.Status.ACTIVE,
    ).first()
