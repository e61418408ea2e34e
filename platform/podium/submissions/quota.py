"""A team's upload windows and remaining submission counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Q

from podium.campaigns.lifecycle import get_upload_window
from podium.campaigns.models import Phase, Team, TestSet
from podium.common import clock


@dataclass(frozen=True)
class Quota:
    test_set: TestSet
    is_combination: bool
    computed_at: datetime
    closes_at: datetime | None
    closed_reason: str  # why the window is closed, or "" while it is open
    remaining_count: int | None
    remaining_today_count: int | None

    @property
    def resets_at(self) -> datetime:
        return clock.get_quota_day_bounds(self.computed_at)[1]

    @property
    def refusal(self) -> str:
        """Why an upload would be refused, or "" if it would be accepted."""
        direction = self.test_set.direction
        if self.closed_reason:
            return self.closed_reason
        if self.remaining_count == 0:
            return f"Your team has used all its submissions for {direction}."
        if self.remaining_today_count == 0:
            reset_time = clock.format_utc_and_aoe(self.resets_at)
            return (
                f"Your team has used today's submissions for {direction}. "
                f"More come on {reset_time}."
            )
        return ""


def compute_quotas(
    team: Team, test_sets: Sequence[TestSet], *, at: datetime, is_combination: bool = False
) -> list[Quota]:
    """Ordinary tracks share one quota for each test set; system combination has another."""
    day_start, day_end = clock.get_quota_day_bounds(at)
    charged = team.submissions.filter(charged=True, track__combination=is_combination)
    grouped = charged.order_by().values_list("test_set")
    today_count = Count("pk", filter=Q(received_at__gte=day_start, received_at__lt=day_end))
    used_counts = {
        pk: counts_row for pk, *counts_row in grouped.annotate(total=Count("pk"), today=today_count)
    }
    allowances = {allowance.phase_id: allowance for allowance in team.allowances.all()}

    def compute_quota(test_set: TestSet) -> Quota:
        phase: Phase = test_set.phase
        allowance = allowances.get(phase.pk)
        extra_count = allowance.extra_submissions if allowance else 0
        window = get_upload_window(phase, allowance, at=at, combination=is_combination)
        limits = (phase.submissions_per_direction, phase.submissions_per_day)
        remaining_count, remaining_today_count = (
            None if limit is None else max(0, limit + extra_count - used_count)
            for limit, used_count in zip(limits, used_counts.get(test_set.pk, (0, 0)), strict=True)
        )
        return Quota(
            test_set,
            is_combination,
            at,
            window.closes,
            window.closed_reason,
            remaining_count,
            remaining_today_count,
        )

    return [compute_quota(test_set) for test_set in test_sets]


def compute_all_quotas(team: Team, test_sets: Sequence[TestSet], *, at: datetime) -> list[Quota]:
    sorted_test_sets = sorted(
        test_sets, key=lambda test_set: (test_set.phase.opens, test_set.phase_id)
    )
    released_test_sets = [
        test_set for test_set in sorted_test_sets if test_set.phase.outputs_released
    ]
    ordinary_quotas = compute_quotas(team, sorted_test_sets, at=at)
    return ordinary_quotas + compute_quotas(team, released_test_sets, at=at, is_combination=True)
