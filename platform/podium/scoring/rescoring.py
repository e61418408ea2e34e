"""An organizer's requests to score submissions again."""

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from podium.accounts.models import User
from podium.campaigns import lifecycle
from podium.campaigns.audit import create_audit_entry
from podium.campaigns.cache_invalidation import invalidate_cache
from podium.campaigns.models import Campaign, ScoringVersion
from podium.campaigns.test_sets import apply_settings
from podium.common.errors import ConflictError
from podium.jobs.models import Job
from podium.jobs.queue import enqueue_job
from podium.submissions.changes import requeue_submission
from podium.submissions.models import Submission


@transaction.atomic
def retry_scoring_job(job: Job, *, by: User) -> None:
    """Requeue the submission of a failed `job`. A quota refund is not reversed."""
    submission = get_object_or_404(Submission, pk=job.target)
    lifecycle.authorize_board_change(submission.phase)
    submission.refresh_from_db(fields=["state"])
    if submission.state == Submission.State.FAILED:
        requeue_submission(submission)
    elif submission.state == Submission.State.SCORED:  # it was a rescore that failed
        enqueue_job(Job.Action.SCORE, submission.pk, campaign_id=submission.campaign.pk)
    else:
        raise ConflictError(f"This submission is {submission.state}, so there is nothing to retry.")
    invalidate_cache(submission.campaign.pk)
    create_audit_entry(submission.campaign, by, f"Retried: {submission} (#{submission.pk}).")


@transaction.atomic
def rescore_campaign(*, campaign: Campaign, by: User) -> int:
    """Rescore every unpublished test set, failed submissions included, and return their count."""
    lifecycle.lock_campaign(campaign)
    test_set_count = apply_settings(campaign=campaign, force=True)
    unpublished = Submission.objects.filter(
        team__campaign=campaign, test_set__phase__published=False
    )
    for submission in unpublished.filter(
        state=Submission.State.FAILED, status=Submission.Status.ACTIVE
    ):
        requeue_submission(submission)
    create_audit_entry(campaign, by, "Asked for a rescore.")
    return test_set_count


def list_failed_jobs(version: ScoringVersion) -> QuerySet[Job]:
    """Return the failed scoring jobs of submissions that have no result in `version`."""
    test_set = version.test_set
    unscored = test_set.submissions.exclude(results__scoring_version=version)
    return test_set.campaign.jobs.filter(
        action=Job.Action.SCORE,
        state=Job.State.FAILED,
        target__in=unscored.values("pk"),
        created_at__gte=version.created_at,
    )
