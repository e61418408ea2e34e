"""A board filtered for one viewer: the source of pages, charts, exports and the API."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from evaluation.metrics.base import Metric
from evaluation.significance import RankRange, places
from podium.campaigns.access import ResultVisibility, Viewer, make_pseudonym
from podium.campaigns.models import Campaign, Phase, TestSet
from podium.leaderboards.entrants import Entrant, load_rosters
from podium.leaderboards.models import Standing
from podium.leaderboards.score_table import ScoreTable
from podium.leaderboards.selection import BoardSelection
from podium.submissions.models import Submission


@dataclass(frozen=True)
class BoardRow:
    id: int
    team: str
    system: str
    track: str
    is_primary: bool
    is_baseline: bool
    is_own: bool
    received_at: datetime
    scores: dict[str, float]
    ci: dict[str, tuple[float, float]]
    # These depend on other rows, so they are None if the viewer sees only their own team's.
    rank_range: RankRange | None = None
    from_top: float | None = None
    from_baseline: float | None = None

    @property
    def label(self) -> str:
        omits_team = self.is_baseline or self.team == self.system
        return self.system if omits_team else f"{self.team} / {self.system}"

    @property
    def is_winner(self) -> bool:
        """Whether no system is significantly better."""
        return self.rank_range is not None and self.rank_range.best == 1


@dataclass(frozen=True)
class Board:
    test_set: TestSet
    selection: BoardSelection
    visibility: ResultVisibility
    tracks: dict[str, bool]  # by name, whether it is for system combination
    metrics: list[Metric]
    metric: Metric  # the sort key of `rows`
    rows: list[BoardRow] = field(default_factory=list)
    # By two row indices: whether those rows differ significantly in `metric`.
    significance_matrix: NDArray[np.bool_] | None = None
    disqualified: list[Entrant] = field(default_factory=list)

    @property
    def is_ranked(self) -> bool:
        return self.visibility >= ResultVisibility.ANONYMOUS

    @property
    def signatures(self) -> dict[str, str]:
        version = self.test_set.active_scoring_version
        signatures = version.signatures.get(self.selection.reference, {})
        return {
            metric.name: signatures[metric.name]
            for metric in self.metrics
            if metric.name in signatures
        }


def load_board(viewer: Viewer, direction: str, selection: BoardSelection) -> Board:
    return load_boards(viewer, [viewer.get_test_set(direction, selection.phase)], selection)[0]


def load_boards(
    viewer: Viewer, test_sets: Sequence[TestSet], selection: BoardSelection
) -> list[Board]:
    """The number of queries does not depend on the number of boards or rows."""
    standings = Standing.objects.filter(
        scoring_version__in=[test_set.scoring_version_id for test_set in test_sets],
        reference=selection.reference,
        domain=selection.domain,
    )
    tables = dict(standings.values_list("scoring_version", "table"))
    rosters = load_rosters(viewer.campaign, test_sets, selection.runs)
    boards = []
    for test_set in test_sets:
        roster = rosters[test_set.pk]
        selection.require_valid_choices(test_set, list(roster.tracks))
        version, metrics_by_name = (
            test_set.active_scoring_version,
            viewer.campaign.kind_instance.metrics,
        )
        board = Board(
            test_set=test_set,
            selection=replace(selection, phase=test_set.phase.name),
            visibility=viewer.get_result_visibility(test_set.phase),
            tracks=roster.tracks,
            metrics=[metrics_by_name[name] for name in version.metrics],
            metric=metrics_by_name[selection.sort or version.metrics[0]],
        )
        if version.pk in tables:
            table = ScoreTable.from_bytes(tables[version.pk])
            board = _add_rows(board, viewer, roster.entrants, table)
        boards.append(board)
    return boards


def _add_rows(board: Board, viewer: Viewer, entrants: list[Entrant], table: ScoreTable) -> Board:
    phase, metric = board.test_set.phase, board.metric
    metric_index = board.metrics.index(metric)
    index_by_id = {pk: index for index, pk in enumerate(table.ids.tolist())}
    visible_entrants = [
        entrant
        for entrant in entrants
        if entrant.id in index_by_id
        and viewer.can_view_scores(entrant.team_id, phase, combination=entrant.combination)
    ]
    metric_names = [board_metric.name for board_metric in board.metrics]
    sign = -1 if metric.higher_is_better else 1
    active_entrants = [
        entrant for entrant in visible_entrants if entrant.status == Submission.Status.ACTIVE
    ]
    sort_keys = sign * table.figures[:, metric_index, 0]
    active_entrants.sort(key=lambda entrant: (sort_keys[index_by_id[entrant.id]], entrant.id))
    active_entrants = _filter_by_track(active_entrants, board)

    def is_name_visible(entrant: Entrant) -> bool:
        return viewer.can_view_team_name(entrant.team_id, phase, is_baseline=entrant.baseline)

    def build_row(entrant: Entrant) -> BoardRow:
        row_values = table.figures[index_by_id[entrant.id]].tolist()
        estimates = dict(zip(metric_names, row_values, strict=True))
        displayed = (
            entrant
            if is_name_visible(entrant)
            else _anonymize_entrant(entrant, viewer.campaign, phase)
        )
        return BoardRow(
            id=displayed.id,
            team=displayed.team,
            system=displayed.system,
            track=displayed.track,
            is_primary=displayed.primary,
            is_baseline=displayed.baseline,
            is_own=viewer.is_member_of(entrant.team_id),
            received_at=displayed.received_at,
            scores={name: score for name, (score, _, _) in estimates.items()},
            ci={name: (low, high) for name, (_, low, high) in estimates.items()},
        )

    rows = [build_row(entrant) for entrant in active_entrants]
    disqualified = [
        entrant
        for entrant in visible_entrants
        if entrant.status == Submission.Status.DISQUALIFIED and is_name_visible(entrant)
    ]
    board = replace(board, rows=rows, disqualified=disqualified)
    if not board.is_ranked or not rows:
        return board
    significance_matrix = table.get_significance_matrix(
        metric_index, [index_by_id[entrant.id] for entrant in active_entrants]
    )
    return replace(
        board,
        rows=_rank_rows(rows, significance_matrix, metric),
        significance_matrix=significance_matrix,
    )


def _anonymize_entrant(entrant: Entrant, campaign: Campaign, phase: Phase) -> Entrant:
    """Also mask the id and time, whose order could be matched to another phase's named rows."""
    run_pseudonym = make_pseudonym(campaign, "submission", entrant.id)
    return entrant._replace(
        id=int(run_pseudonym, 16),
        team=f"Team {make_pseudonym(campaign, 'team', phase.pk, entrant.team_id)[:6]}",
        system=f"#{run_pseudonym[:6]}",
        received_at=entrant.received_at.replace(hour=0, minute=0, second=0, microsecond=0),
    )


def _filter_by_track(sorted_entrants: list[Entrant], board: Board) -> list[Entrant]:
    """A combination track's board also lists the best single system, for comparison."""
    if not (track := board.selection.track):
        return sorted_entrants
    best_single = next((entrant for entrant in sorted_entrants if not entrant.combination), None)
    return [
        entrant
        for entrant in sorted_entrants
        if entrant.track == track or (board.tracks[track] and entrant is best_single)
    ]


def _rank_rows(
    rows: list[BoardRow], significance_matrix: NDArray[np.bool_], metric: Metric
) -> list[BoardRow]:
    scores = [row.scores[metric.name] for row in rows]
    baseline_score = next((row.scores[metric.name] for row in rows if row.is_baseline), None)
    rank_ranges = places(
        scores, np.where(significance_matrix, 0, 1), higher_is_better=metric.higher_is_better
    )
    return [
        replace(
            row,
            rank_range=rank_range,
            from_top=score - scores[0],
            from_baseline=None if baseline_score is None else score - baseline_score,
        )
        for row, score, rank_range in zip(rows, scores, rank_ranges, strict=True)
    ]
