"""Publishing a phase stores a snapshot of its boards, which only unpublishing removes."""

from django.db import transaction

from podium.accounts.models import User
from podium.campaigns import lifecycle
from podium.campaigns.audit import create_audit_entry
from podium.campaigns.models import Phase
from podium.common.mail import send_notification
from podium.jobs.models import Job
from podium.jobs.queue import enqueue_job
from podium.leaderboards.entrants import query_rosters, store_snapshot
from podium.leaderboards.models import Snapshot

_STATE_FIELDS = ["published", "publication_pending", "was_published"]


@transaction.atomic
def publish_phase(*, phase: Phase, by: User | None) -> None:
    lifecycle.authorize_publication(phase)
    test_sets = list(phase.test_sets.all())
    rosters = query_rosters(phase.campaign, test_sets, "all")
    for test_set in test_sets:
        store_snapshot(test_set, rosters[test_set.pk])
    mark_published(phase)
    addresses = phase.campaign.memberships.values_list("user__email", flat=True)
    send_notification(
        addresses, f"{phase.campaign}: results", f"The results of {phase} are published."
    )
    create_audit_entry(phase.campaign, by, f"Froze and published the results of {phase}.")


def mark_published(phase: Phase) -> None:
    """Call it in the transaction that stores the snapshots of all test sets of `phase`."""
    phase.published, phase.publication_pending, phase.was_published = True, False, True
    phase.save(update_fields=_STATE_FIELDS)


@transaction.atomic
def request_publication(*, phase: Phase, by: User | None) -> None:
    """End the phase now, and publish it as soon as its boards are complete."""
    lifecycle.authorize_board_change(phase)
    phase.publication_pending = True
    phase.save(update_fields=_STATE_FIELDS)
    complete_pending_publication(phase=phase, by=by)


@transaction.atomic
def complete_pending_publication(*, phase: Phase, by: User | None = None) -> None:
    lifecycle.lock_phase(phase)
    if phase.publication_pending and not lifecycle.get_publication_refusal(phase):
        publish_phase(phase=phase, by=by)


@transaction.atomic
def unpublish_phase(*, phase: Phase, by: User) -> None:
    lifecycle.lock_phase(phase)
    if not (phase.published or phase.publication_pending):
        return
    phase.published = phase.publication_pending = False
    phase.save(update_fields=_STATE_FIELDS)
    Snapshot.objects.filter(test_set__phase=phase).delete()
    for test_set in phase.test_sets.all():
        enqueue_job(Job.Action.RANK, test_set.pk, campaign_id=phase.campaign.pk)
    create_audit_entry(phase.campaign, by, f"Took back the publication of the results of {phase}.")
