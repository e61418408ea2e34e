"""A board's entrants: queried from the submissions, or read from the published snapshot."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, Self

from django.db.models import Exists, OuterRef, Q, Value

from podium.campaigns.models import Campaign, TestSet
from podium.leaderboards.models import Bootstrap, Snapshot
from podium.leaderboards.selection import RunFilter
from podium.submissions.models import Submission
from podium.submissions.primary import query_primary_ids

_COLUMNS = (
    "pk",
    "team",
    "team__name",
    "team__is_baseline",
    "system",
    "track__name",
    "track__combination",
    "primary",
    "status",
    "reason",
    "received_at",
)


class Entrant(NamedTuple):
    """Snapshots store these fields as JSON, so a change to them needs a data migration."""

    id: int
    team_id: int
    team: str
    baseline: bool
    system: str
    track: str
    combination: bool
    primary: bool
    status: str
    reason: str
    received_at: datetime

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        return cls(**values)._replace(received_at=datetime.fromisoformat(values["received_at"]))

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"received_at": self.received_at.isoformat()}


@dataclass(frozen=True)
class Roster:
    tracks: dict[str, bool]  # by name, whether it is for system combination
    entrants: list[Entrant]


def load_rosters(
    campaign: Campaign, test_sets: Sequence[TestSet], runs: RunFilter
) -> dict[int, Roster]:
    """Return the rosters by test set id, in at most three queries."""
    published_test_sets = [test_set for test_set in test_sets if test_set.phase.published]
    rosters = {
        snapshot.test_set_id: _read_snapshot(snapshot, runs)
        for snapshot in Snapshot.objects.filter(test_set__in=published_test_sets)
    }
    unpublished_test_sets = [test_set for test_set in test_sets if test_set.pk not in rosters]
    return rosters | (
        query_rosters(campaign, unpublished_test_sets, runs) if unpublished_test_sets else {}
    )


def query_rosters(
    campaign: Campaign, test_sets: Sequence[TestSet], runs: RunFilter
) -> dict[int, Roster]:
    """Until a team's newest run is ranked, its previous run stays its primary."""
    tracks = dict(campaign.tracks.values_list("name", "combination"))
    rosters = {test_set.pk: Roster(tracks, []) for test_set in test_sets}
    scored = Submission.objects.filter(
        test_set__in=test_sets, state=Submission.State.SCORED, team__approved=True
    )
    ranked = scored.filter(Exists(Bootstrap.objects.filter(submission=OuterRef("pk"))))
    is_primary = Q(pk__in=query_primary_ids(ranked))
    is_disqualified = Q(status=Submission.Status.DISQUALIFIED)
    if runs == "all":
        is_listed = Q(status=Submission.Status.ACTIVE) | is_disqualified
        entrants = ranked.filter(is_listed).annotate(primary=is_primary)
    else:
        entrants = scored.filter(is_primary | is_disqualified).annotate(primary=Value(True))
    for test_set_id, *values in entrants.values_list("test_set", *_COLUMNS):
        rosters[test_set_id].entrants.append(Entrant(*values))
    return rosters


def store_snapshot(test_set: TestSet, roster: Roster) -> None:
    Snapshot.objects.update_or_create(
        test_set=test_set,
        defaults={
            # A list, because PostgreSQL does not keep the order of a JSON object's keys.
            "tracks": [
                {"name": name, "combination": is_combination}
                for name, is_combination in roster.tracks.items()
            ],
            "entrants": [entrant.to_json() for entrant in roster.entrants],
        },
    )


def _read_snapshot(snapshot: Snapshot, runs: RunFilter) -> Roster:
    return Roster(
        {track["name"]: track["combination"] for track in snapshot.tracks},
        [
            Entrant.from_json(values)
            for values in snapshot.entrants
            if runs == "all"
            or values["primary"]
            or values["status"] == Submission.Status.DISQUALIFIED
        ],
    )
