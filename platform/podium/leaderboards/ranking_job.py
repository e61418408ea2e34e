"""The ranking job: update a test set's standings from its results."""

from itertools import product

import numpy as np
from django.db import transaction
from django.utils import timezone
from numpy.typing import NDArray

from evaluation import significance
from evaluation.arrays import Floats
from podium.accounts.models import User
from podium.campaigns.audit import create_audit_entry
from podium.campaigns.cache_invalidation import invalidate_cache
from podium.campaigns.lifecycle import lock_phase
from podium.campaigns.models import ScoringVersion, TestSet
from podium.common import arrays
from podium.jobs.models import Job
from podium.jobs.queue import enqueue_job
from podium.jobs.runner import DependencyPending
from podium.leaderboards.models import Bootstrap, Standing
from podium.leaderboards.publication import complete_pending_publication
from podium.leaderboards.score_table import ScoreTable
from podium.scoring.rescoring import list_failed_jobs
from podium.submissions.intake import FAIR_QUEUE_INTERVAL
from podium.submissions.models import Result, Submission, format_statistics_key

type Slices = dict[tuple[str, str], NDArray[np.bool_]]  # a segment mask by reference and domain
SAMPLE_DTYPE = np.dtype("<f4")


def run_ranking_job(job: Job) -> None:
    test_set = TestSet.objects.select_related("phase__campaign").filter(pk=job.target).first()
    if test_set is None or test_set.phase.published:
        return
    newest_version = test_set.get_latest_scoring_version()
    is_complete = _request_missing_results(test_set, newest_version)
    version = newest_version if is_complete else test_set.active_scoring_version
    ranked_ids = set(version.bootstraps.values_list("submission", flat=True))
    bootstraps, standings = _rank_new_results(test_set, version, ranked_ids)
    with transaction.atomic():
        lock_phase(test_set.phase)
        if test_set.phase.published:
            return
        # Both conditions keep a slower concurrent run of this job from overwriting newer results.
        not_newer = TestSet.objects.filter(pk=test_set.pk, scoring_version__lte=version.pk)
        is_updated = not_newer.update(scoring_version=version) > 0
        if not is_updated or version.bootstraps.count() != len(ranked_ids):
            raise DependencyPending
        Bootstrap.objects.bulk_create(bootstraps, batch_size=50)
        for standing in standings:
            standing.save()
        for model in (Standing, Bootstrap):
            model.objects.filter(
                scoring_version__test_set=test_set, scoring_version__lt=version.pk
            ).delete()
        invalidate_cache(job.campaign_id)
        if test_set.phase.publication_pending:
            complete_pending_publication(phase=test_set.phase)


def retry_ranking_job(job: Job, *, by: User) -> None:
    enqueue_job(job.action, job.target, campaign_id=job.campaign_id)
    create_audit_entry(job.campaign, by, f"Retried the job {job.pk}.")


def _request_missing_results(test_set: TestSet, version: ScoringVersion) -> bool:
    """Return whether the board can switch to `version` without losing a row."""
    scored = test_set.submissions.filter(state=Submission.State.SCORED)
    missing_statuses = dict(
        scored.exclude(results__scoring_version=version).values_list("pk", "status")
    )
    if not missing_statuses:
        return True
    jobs = Job.objects.filter(campaign=test_set.campaign, action=Job.Action.SCORE)
    queued_ids = set(jobs.filter(state=Job.State.QUEUED).values_list("target", flat=True))
    # Only an organizer retries a failed job.
    failed_ids = set(list_failed_jobs(version).values_list("target", flat=True))
    for index, pk in enumerate(sorted(missing_statuses.keys() - queued_ids - failed_ids)):
        sort_time = timezone.now() + FAIR_QUEUE_INTERVAL * index
        enqueue_job(Job.Action.SCORE, pk, campaign_id=test_set.campaign.pk, sort_time=sort_time)
    unlisted_statuses = (Submission.Status.HIDDEN, Submission.Status.WITHDRAWN)
    return all(
        pk in failed_ids and status in unlisted_statuses for pk, status in missing_statuses.items()
    )


def _rank_new_results(
    test_set: TestSet, version: ScoringVersion, ranked_ids: set[int]
) -> tuple[list[Bootstrap], list[Standing]]:
    """Resample only results outside `ranked_ids`; the fixed seed pairs them with the others."""
    unranked_ids = set(version.results.values_list("submission", flat=True)) - ranked_ids
    if not unranked_ids:
        return [], []
    slices, bootstraps, new_estimates = _build_slices(test_set, version), [], []
    for result in version.results.filter(submission__in=unranked_ids).iterator(20):
        estimates, samples = _resample_result(result, version, slices)
        new_estimates.append(estimates)
        bootstraps.append(
            Bootstrap(scoring_version=version, submission_id=result.submission_id, samples=samples)
        )
    samples_by_id = dict(version.bootstraps.values_list("submission", "samples"))
    samples_by_id |= {bootstrap.submission_id: bootstrap.samples for bootstrap in bootstraps}
    new_ids = [bootstrap.submission_id for bootstrap in bootstraps]
    metric_count = len(version.metrics)
    stored_standings = {
        (standing.reference, standing.domain): standing for standing in version.standings.all()
    }

    def decode_samples(submission_id: int) -> NDArray[np.float32]:
        values = np.frombuffer(samples_by_id[submission_id], SAMPLE_DTYPE)
        return values.reshape(len(slices), metric_count, -1)

    standings = []
    for slice_index, ((reference, domain), mask) in enumerate(slices.items()):
        if standing := stored_standings.get((reference, domain)):
            table = ScoreTable.from_bytes(standing.table).retain_submissions(ranked_ids)
        else:
            standing = Standing(scoring_version=version, reference=reference, domain=domain)
            table = ScoreTable.create_empty(metric_count)
        standing.table = table.prepend_submissions(
            new_ids,
            np.array([estimates[slice_index] for estimates in new_estimates]),
            np.array([decode_samples(pk)[slice_index] for pk in (*new_ids, *table.ids.tolist())]),
            segment_count=int(mask.sum()),
        ).to_bytes()
        standings.append(standing)
    return bootstraps, standings


def _build_slices(test_set: TestSet, version: ScoringVersion) -> Slices:
    domains = np.array(test_set.source.filter_scored(test_set.source.domains))
    return {
        (reference, domain): domains == domain if domain else np.ones(len(domains), bool)
        for reference, domain in product(version.reference_views, ["", *test_set.domains])
    }


def _resample_result(
    result: Result, version: ScoringVersion, slices: Slices
) -> tuple[Floats, bytes]:
    """Return `result`'s score with its interval, and its centred samples, by slice and metric."""
    metrics_by_name = version.test_set.campaign.kind_instance.metrics
    statistics_by_key = {**arrays.unpack_arrays(result.statistics)}
    estimates, centred_samples = [], []
    for ((reference, _), mask), name in product(slices.items(), version.metrics):
        metric, view_index = metrics_by_name[name], version.reference_views.index(reference)
        statistics = statistics_by_key[format_statistics_key(view_index, name)][mask]
        samples = significance.resample(metric, statistics)
        estimates.append((metric.score(statistics), *significance.interval(samples)))
        centred_samples.append(samples - samples.mean())
    return np.reshape(estimates, (len(slices), -1, 3)), np.array(
        centred_samples, SAMPLE_DTYPE
    ).tobytes()
