"""The scoring job: clean up an output, compute per-segment statistics, and store the result."""

from datetime import timedelta
from functools import lru_cache

from django.db import transaction
from django.utils import timezone

from evaluation.kinds import get_kind
from evaluation.kinds.base import OutputScorer
from podium.campaigns.cache_invalidation import invalidate_cache
from podium.campaigns.lifecycle import lock_campaign
from podium.campaigns.models import ScoringVersion, TestSet
from podium.campaigns.test_sets import rescore_test_set
from podium.common import arrays, files
from podium.common.mail import send_notification
from podium.jobs.models import Job
from podium.jobs.queue import enqueue_job
from podium.submissions.models import Result, Submission, format_statistics_key

# Under a backlog the board's update is queued later, so that one update serves many scores.
RANKING_DELAY = timedelta(seconds=30)


def run_scoring_job(job: Job) -> None:
    scorable = Submission.objects.filter(pk=job.target, state__in=Submission.SCORABLE)
    scorable.filter(state=Submission.State.QUEUED).update(state=Submission.State.SCORING)
    related_fields = ("test_set__phase__campaign", "test_set__scoring_version")
    submission = scorable.select_related(*related_fields).first()
    if submission is None:
        return
    test_set = submission.test_set
    scored_version_ids = set(submission.results.values_list("scoring_version", flat=True))
    # During a rescore, a new upload needs a result in both the displayed and the newest version.
    versions = dict.fromkeys(
        [test_set.active_scoring_version, test_set.get_latest_scoring_version()]
    )
    missing_versions = [version for version in versions if version.pk not in scored_version_ids]
    # One commit per result, so that a failure in the newest version keeps the displayed one.
    results = (_compute_result(submission, version) for version in missing_versions)
    for result in results if missing_versions else [None]:
        with transaction.atomic():
            unchanged = scorable.filter(tokenized=submission.tokenized)
            if unchanged.update(state=Submission.State.SCORED) and result:
                Result.objects.bulk_create([result], ignore_conflicts=True)
            sort_time = max(job.sort_time, timezone.now()) + RANKING_DELAY
            enqueue_job(
                Job.Action.RANK, test_set.pk, campaign_id=test_set.campaign.pk, sort_time=sort_time
            )


def handle_failure(job: Job) -> None:
    """Fail a pending submission. After a failed rescore, the board keeps its scoring version."""
    lock_campaign(job.campaign)
    scorable = Submission.objects.filter(pk=job.target, state__in=Submission.SCORABLE)
    if (submission := scorable.first()) is None:
        return
    enqueue_job(Job.Action.RANK, submission.test_set_id, campaign_id=job.campaign.pk)
    if scorable.filter(state__in=Submission.PENDING).update(
        state=Submission.State.FAILED, charged=False
    ):
        invalidate_cache(job.campaign_id)
        message = f"Scoring {submission} failed on our side. It does not count toward your quota."
        send_notification(
            submission.team.list_email_addresses(),
            f"{submission.system} could not be scored",
            message,
        )


def warm_up() -> None:
    kind = get_kind("translation")
    segments = kind.clean(["A first , short line ."], "en", tokenized=True).segments
    kind.scorer([segments], "en", list(kind.metrics), cased=False).score(segments)


def _compute_result(submission: Submission, version: ScoringVersion) -> Result | None:
    test_set, cleaned = submission.test_set, submission.clean_segments()
    hypotheses = test_set.source.filter_scored(cleaned.segments)
    scores_by_view = [
        scorer.score(hypotheses) for scorer in _get_scorers(version, version.created_at)
    ]
    signatures = {
        view: {name: score.signature for name, score in scores.items()}
        for view, scores in zip(version.reference_views, scores_by_view, strict=True)
    }
    if not _check_provenance(version, test_set, signatures):
        return None
    statistics = {
        format_statistics_key(view_index, name): score.statistics
        for view_index, scores in enumerate(scores_by_view)
        for name, score in scores.items()
    }
    return Result(
        submission=submission,
        scoring_version=version,
        scores={name: score.score for name, score in scores_by_view[0].items()},
        statistics=arrays.pack_arrays(statistics, compress=True),
        cleaned_sha256=files.store_json(cleaned.segments),
        cleanup_steps=cleaned.steps,
    )


def _check_provenance(
    version: ScoringVersion, test_set: TestSet, signatures: dict[str, dict]
) -> bool:
    """Return whether `signatures` and the clean-up match those of `version`.

    A mismatch follows an upgrade. It starts a rescore, because a board never mixes provenances.
    """
    if not version.signatures:
        ScoringVersion.objects.filter(pk=version.pk, signatures={}).update(signatures=signatures)
        version.refresh_from_db()
    cleanup_version = test_set.campaign.kind_instance.cleanup_version
    if version.signatures == signatures and version.cleanup_version == cleanup_version:
        return True
    if version == test_set.get_latest_scoring_version():
        rescore_test_set(test_set=test_set, force=True)
    return False


@lru_cache(maxsize=12)
def _get_scorers(version: ScoringVersion, created_at: object) -> list[OutputScorer]:
    """Return a scorer per reference view. `created_at` is in the cache key, as ids are reused."""
    test_set, kind = version.test_set, version.test_set.campaign.kind_instance
    references = {
        name: test_set.source.filter_scored(segments)
        for name, segments in version.load_cleaned_references().items()
    }
    reference_sets = [
        [references[view]] if view else list(references.values())
        for view in version.reference_views
    ]
    return [
        kind.scorer(reference_set, test_set.lang, version.metrics, cased=version.cased)
        for reference_set in reference_sets
    ]
