"""Submissions with the results that are visible to a viewer."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404

from evaluation.corpus import File
from evaluation.metrics.base import Metric
from podium.campaigns.access import Viewer, require_or_404
from podium.submissions.models import Result, Submission
from podium.submissions.primary import query_primary_ids

MAX_CLEANUP_EXAMPLES = 5


@dataclass(frozen=True)
class SubmissionEntry:
    submission: Submission
    is_primary: bool
    metrics: list[Metric]
    scores: dict[str, float] | None  # None until it is scored, and while scores are withheld
    signatures: dict[str, str]
    cleanup_steps: list[str]


def query_campaign_submissions(viewer: Viewer) -> QuerySet[Submission]:
    submissions = Submission.objects.filter(team__campaign=viewer.campaign)
    related_fields = (
        "team",
        "track",
        "upload",
        "test_set__phase__campaign",
        "test_set__scoring_version",
    )
    return submissions.select_related(*related_fields).order_by("-received_at", "-pk")


def get_visible_submission(viewer: Viewer, pk: int) -> Submission:
    submission = get_object_or_404(query_campaign_submissions(viewer), pk=pk)
    require_or_404(viewer.can_view_submissions(submission.team_id))
    return submission


def get_own_submission(viewer: Viewer, pk: int) -> Submission:
    return get_object_or_404(query_campaign_submissions(viewer), pk=pk, team=viewer.require_team())


def can_view_submission_text(viewer: Viewer, submission: Submission) -> bool:
    upload = submission.upload
    return viewer.can_view_uploaded_text(submission.test_set, upload.sha256, upload.user)


def load_original_file(viewer: Viewer, pk: int) -> File:
    submission = get_visible_submission(viewer, pk)
    if not can_view_submission_text(viewer, submission):
        raise PermissionDenied("This file holds hidden references. Ask the organizers.")
    return submission.upload.load_file()


def build_submission_entries(
    viewer: Viewer, submissions: Iterable[Submission]
) -> list[SubmissionEntry]:
    submissions = list(submissions)
    current_results = Result.objects.filter(
        submission__in=submissions, scoring_version=F("submission__test_set__scoring_version")
    )
    results = {result.submission_id: result for result in current_results.defer("statistics")}
    siblings = Submission.objects.filter(
        team__in={submission.team_id for submission in submissions},
        test_set__in={submission.test_set_id for submission in submissions},
    )
    primary_pks = set(query_primary_ids(siblings))
    metrics_by_name = viewer.campaign.kind_instance.metrics

    def build_entry(submission: Submission) -> SubmissionEntry:
        version = submission.test_set.active_scoring_version
        result = results.get(submission.pk)
        has_visible_scores = submission.state == Submission.State.SCORED and viewer.can_view_scores(
            submission.team_id, submission.phase, combination=submission.track.combination
        )
        scores = None
        if result and has_visible_scores:
            # PostgreSQL does not keep the order of a JSON object's keys.
            scores = {name: result.scores[name] for name in version.metrics}
        return SubmissionEntry(
            submission=submission,
            is_primary=submission.pk in primary_pks,
            metrics=[metrics_by_name[name] for name in version.metrics],
            scores=scores,
            signatures=version.signatures.get("", {}),
            cleanup_steps=result.cleanup_steps if result else [],
        )

    return [build_entry(submission) for submission in submissions]


def list_cleanup_examples(viewer: Viewer, entry: SubmissionEntry) -> list[tuple[int, str, str]]:
    """Return the first changed lines, each with its number and its text before and after."""
    submission = entry.submission
    if not (entry.cleanup_steps and can_view_submission_text(viewer, submission)):
        return []
    result = submission.results.get(scoring_version=submission.test_set.scoring_version)
    pairs = enumerate(
        zip(submission.load_segments(), result.load_cleaned_segments(), strict=True), 1
    )
    changed_lines = (
        (line_number, before, after) for line_number, (before, after) in pairs if before != after
    )
    return list(islice(changed_lines, MAX_CLEANUP_EXAMPLES))
