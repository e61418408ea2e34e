"""Changes that teams and organizers make to an existing submission."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from podium.accounts.models import User
from podium.campaigns import lifecycle
from podium.campaigns.access import RequestUser
from podium.campaigns.audit import create_audit_entry
from podium.campaigns.cache_invalidation import invalidate_cache
from podium.campaigns.exposure import guard_exposure
from podium.common.errors import ConflictError
from podium.common.mail import send_notification
from podium.jobs.models import Job
from podium.jobs.queue import enqueue_job
from podium.submissions.models import Submission
from podium.submissions.primary import query_primary_ids


@transaction.atomic
def choose_primary(*, submission: Submission, by: User) -> None:
    lifecycle.authorize_primary_change(submission.test_set, submission.team, submission.track)
    submission.refresh_from_db(fields=["state", "status"])
    if not submission.is_eligible:
        raise ConflictError("Only an active submission that has not failed can be the primary.")
    _update_submission(submission, by, "Chose as primary", chosen_at=timezone.now())


def has_successor(submission: Submission) -> bool:
    """Whether withdrawing `submission` would make another of its team's runs the primary."""
    runs = submission.team.submissions.filter(test_set=submission.test_set, track=submission.track)
    return submission.pk in query_primary_ids(runs) and bool(
        query_primary_ids(runs.exclude(pk=submission.pk))
    )


@transaction.atomic
def withdraw_submission(*, submission: Submission, by: User) -> None:
    lifecycle.authorize_board_change(submission.phase)
    if submission.phase.publication_pending or has_successor(submission):
        lifecycle.authorize_primary_change(submission.test_set, submission.team, submission.track)
    active = Submission.objects.filter(pk=submission.pk, status=Submission.Status.ACTIVE)
    # Only a queued submission is refunded, because its score is never computed.
    active.filter(state=Submission.State.QUEUED).update(
        state=Submission.State.CANCELLED, charged=False
    )
    if not active.exists():
        raise ConflictError("This submission is already withdrawn, hidden or disqualified.")
    _update_submission(submission, by, "Withdrew", status=Submission.Status.WITHDRAWN)
    _request_ranking(submission)


@transaction.atomic
def describe_submission(*, submission: Submission, system: str, description: str, by: User) -> None:
    lifecycle.lock_phase(submission.phase)
    if system != submission.system:
        lifecycle.authorize_board_change(submission.phase)
    _update_submission(
        submission, by, "Edited the description of", system=system, description=description
    )


def moderate_submission(*, submission: Submission, status: str, reason: str, by: User) -> None:
    with guard_exposure(submission.campaign):  # an active run is in the combination archive
        lifecycle.authorize_board_change(submission.phase)
        submission.refresh_from_db(fields=["status"])
        if submission.status == Submission.Status.WITHDRAWN:
            raise ConflictError("Its team has withdrawn this submission.")
        _update_submission(
            submission, by, f"Set to {status} ({reason})", status=status, reason=reason
        )
        _request_ranking(submission)
        message = f"The organizers set {submission} in {submission.test_set} to {status}: {reason}"
        send_notification(
            submission.team.list_email_addresses(), f"{submission.system} is now {status}", message
        )


def correct_submission(
    *, submission: Submission, values: Mapping[str, Any], by: User | None
) -> None:
    """Apply an organizer's correction to any of the columns that an import sets."""
    with guard_exposure(submission.campaign):
        if values.keys() != {"description"}:
            lifecycle.authorize_board_change(submission.phase)
        _update_submission(submission, by, f"Corrected {', '.join(values)} of", **values)
        if "tokenized" in values and submission.state in Submission.SCORABLE:
            submission.results.all().delete()
            submission.bootstraps.all().delete()
            requeue_submission(submission)
        _request_ranking(submission)


@transaction.atomic
def delete_submission(*, submission: Submission, by: RequestUser) -> None:
    lifecycle.authorize_board_change(submission.phase)
    create_audit_entry(submission.campaign, by, f"Deleted: {submission} (#{submission.pk}).")
    _request_ranking(submission)
    submission.delete()
    invalidate_cache(submission.campaign.pk)


def requeue_submission(submission: Submission) -> None:
    Submission.objects.filter(pk=submission.pk).update(state=Submission.State.QUEUED)
    enqueue_job(Job.Action.SCORE, submission.pk, campaign_id=submission.campaign.pk)


def _request_ranking(submission: Submission) -> None:
    """A rescore or a pending publication may have been waiting for this submission."""
    enqueue_job(Job.Action.RANK, submission.test_set_id, campaign_id=submission.campaign.pk)


def _update_submission(
    submission: Submission, by: User | None, action: str, **fields: object
) -> None:
    """Update only `fields`, because a worker may update `state` concurrently."""
    Submission.objects.filter(pk=submission.pk).update(**fields)
    submission.refresh_from_db()
    invalidate_cache(submission.campaign.pk)
    create_audit_entry(submission.campaign, by, f"{action}: {submission} (#{submission.pk}).")
