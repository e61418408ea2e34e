"""Decides what may change in each state of a phase, for console, admin, API, import and workers.

Each `authorize_` function locks the phase, reloads it and raises `ConflictError` if the change is
not allowed. The caller makes the change in the same transaction. Locks are acquired in one order,
which prevents deadlocks: campaign, phase, then any other row.
"""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Max, Q
from django.utils import timezone

from evaluation.text.plurals import format_count
from podium.campaigns.models import Allowance, Campaign, Phase, Team, TestSet, Track
from podium.common import clock
from podium.common.errors import ConflictError


class UploadWindow(NamedTuple):
    closes: datetime | None
    closed_reason: str  # why the window is closed, or "" while it is open


def lock_campaign(campaign: Campaign) -> None:
    Campaign.objects.select_for_update(no_key=True).values("pk").get(pk=campaign.pk)


def lock_phase(phase: Phase) -> None:
    lock_campaign(phase.campaign)
    lock_phase_for_upload(phase)


def lock_phase_for_upload(phase: Phase) -> None:
    """An upload never writes the campaign's row, so it need not wait for that lock."""
    phase.refresh_from_db(from_queryset=Phase.objects.select_for_update(no_key=True))


def get_upload_window(
    phase: Phase, allowance: Allowance | None, *, at: datetime, combination: bool
) -> UploadWindow:
    closes = phase.combination_closes if combination else phase.closes
    # An extension applies only to the current round: main or combination.
    if closes and allowance and allowance.closes and combination == phase.outputs_released:
        closes = max(closes, allowance.closes)
    closed_reason = ""
    if phase.has_ended:
        closed_reason = f"The {phase} phase is over."
    elif at < phase.opens:
        closed_reason = f"The {phase} phase opens on {clock.format_utc_and_aoe(phase.opens)}."
    elif combination and not phase.outputs_released:
        closed_reason = "System combination opens when the organizers release the outputs."
    elif closes and at > closes:
        closed_reason = f"The deadline passed on {clock.format_utc_and_aoe(closes)}."
    elif phase.outputs_released and not combination:
        closed_reason = f"The outputs of {phase} are released, so only combinations are accepted."
    return UploadWindow(closes, closed_reason)


def get_primary_change_refusal(test_set: TestSet, team: Team, track: Track) -> str:
    """Return why `team` may no longer change its primary, or "" if it may."""
    phase = test_set.phase
    if phase.published or phase.publication_pending:
        return f"The results of {phase} are final."
    allowance = team.allowances.filter(phase=phase).first()
    window = get_upload_window(phase, allowance, at=timezone.now(), combination=track.combination)
    if not window.closed_reason:
        return ""
    if phase.references_released or test_set.shares_references:
        visible_data = "the references"
    elif phase.visibility != Phase.Visibility.BLIND or phase.was_published:
        visible_data = "its scores"
    elif phase.outputs_released and not track.combination:
        visible_data = "the other teams' outputs"
    else:
        return ""
    return (
        f"{window.closed_reason} Your team can see {visible_data}, "
        "so its primary run can no longer change."
    )


def authorize_primary_change(test_set: TestSet, team: Team, track: Track) -> None:
    lock_phase(test_set.phase)
    if refusal := get_primary_change_refusal(test_set, team, track):
        raise ConflictError(refusal)


def authorize_board_change(phase: Phase) -> None:
    """Covers changes to submissions, baselines, references, metrics and standings."""
    lock_phase(phase)
    if phase.published:
        raise ConflictError(f"The results of {phase} are final.")


def authorize_test_set_addition(phase: Phase) -> None:
    authorize_board_change(phase)
    if phase.references_released:
        raise ConflictError(
            f"The references of {phase} are released, so a new test set's would be public at once. "
            "Add it to another phase."
        )
    if phase.outputs_released:
        raise ConflictError(
            f"The outputs of {phase} are released. Add the test set to another phase."
        )


def authorize_deletion(phase: Phase) -> None:
    """Covers the deletion of `phase` and of its test sets."""
    authorize_board_change(phase)
    if (phase.references_released or phase.outputs_released) and phase.test_sets.exists():
        raise ConflictError(f"The test sets of {phase} are released, which cannot be undone.")


def authorize_phase_update(phase: Phase, values: Mapping[str, Any]) -> None:
    lock_phase(phase)
    closes = values.get("closes", phase.closes)
    is_reopened = closes != phase.closes and (closes is None or closes > timezone.now())
    if is_reopened and (phase.references_released or phase.outputs_released):
        released_data = "references" if phase.references_released else "outputs"
        raise ConflictError(
            f"The {released_data} of {phase} are released, so the phase cannot reopen."
        )


def authorize_track_update(track: Track, values: Mapping[str, Any]) -> None:
    lock_campaign(track.campaign)
    changes_quota = values.get("combination", track.combination) != track.combination
    if changes_quota and track.submissions.exists():
        raise ConflictError(
            f"{track} has submissions, so whether it is for combination cannot change."
        )


def authorize_allowance(phase: Phase) -> None:
    lock_phase(phase)
    if phase.has_ended:
        raise ConflictError(f"The {phase} phase is over, so an allowance would have no effect.")


def authorize_publication(phase: Phase) -> None:
    authorize_board_change(phase)
    if refusal := get_publication_refusal(phase):
        raise ConflictError(refusal)


def get_publication_refusal(phase: Phase) -> str:
    """Return why a board of `phase` is incomplete, or "" if all are complete."""
    for test_set in phase.test_sets.select_related("scoring_version"):
        approved_submissions = test_set.submissions.filter(team__approved=True)
        if failed_count := approved_submissions.filter(state="failed", status="active").count():
            return (
                f"{format_count(failed_count, 'submission')} to {test_set} failed. "
                "Retry them under Queue, or hide them under All submissions."
            )
        if baseline := test_set.baselines.filter(state__in=["queued", "running"]).first():
            return f"The baseline {baseline} has not finished. Wait for it, or cancel it."
        is_listed = Q(state="scored", status__in=["active", "disqualified"])
        if (
            test_set.scoring_version != test_set.get_latest_scoring_version()
            or test_set.submissions.filter(state__in=["queued", "scoring"]).exists()
            or approved_submissions.filter(is_listed)
            .exclude(bootstraps__scoring_version=test_set.scoring_version)
            .exists()
        ):
            return (
                f"Submissions to {test_set} are still being scored. "
                "Try again in a moment, or look for failed jobs under Queue."
            )
    return ""


def authorize_reference_release(phase: Phase) -> None:
    lock_phase(phase)
    if phase.published or phase.publication_pending:
        return
    _require_closed(phase)
    if phase.visibility != Phase.Visibility.LIVE:
        raise ConflictError("With the references, teams can work out their scores. Publish first.")


def authorize_output_release(phase: Phase, dev: Phase | None) -> None:
    lock_phase(phase)
    if not phase.campaign.kind_instance.supports_combination:
        raise ConflictError(f"The outputs of a {phase.campaign.kind} campaign cannot be combined.")
    if phase.has_ended:
        raise ConflictError(f"{phase} is over, so it cannot take combinations.")
    if phase.outputs_released:
        return  # only the deadline for combinations changes
    _require_closed(phase)
    if dev and not dev.references_released:
        raise ConflictError(f"Teams tune on the references of {dev}. Release those first.")
    if dev and phase.visibility != Phase.Visibility.LIVE:
        raise ConflictError(
            f"{phase} hides the teams' names, but scoring the outputs of {dev} would identify "
            f"each team on that board. Leave the dev phase out, or make {phase} live."
        )
    hides_scores = phase.visibility in (Phase.Visibility.OWN, Phase.Visibility.BLIND)
    if hides_scores and any(test_set.shares_references for test_set in phase.test_sets.all()):
        raise ConflictError(
            f"{phase} hides scores, but its references are public, so teams could score the "
            "released outputs. Make the phase anonymous or live first."
        )


def _require_closed(phase: Phase) -> None:
    last_extension = phase.allowances.aggregate(last=Max("closes"))["last"]
    deadlines = filter(None, (phase.closes, last_extension, phase.combination_closes))
    if phase.closes is None or max(deadlines) > timezone.now():
        raise ConflictError(f"Teams can still upload to {phase}. Close or publish it first.")
