from dataclasses import dataclass

from podium.campaigns.access import Viewer, select_current_test_sets
from podium.leaderboards.board import Board, BoardRow, load_boards
from podium.leaderboards.selection import BoardSelection


@dataclass(frozen=True)
class TeamRow:
    team: str
    best_rows: list[BoardRow | None]  # its best primary on each board

    @property
    def win_count(self) -> int:
        return sum(row.is_winner for row in self.best_rows if row)

    @property
    def mean_rank(self) -> float:
        ranks = [row.rank_range.rank for row in self.best_rows if row and row.rank_range]
        return sum(ranks) / len(ranks) if ranks else 0


@dataclass(frozen=True)
class Overview:
    boards: list[Board]
    team_rows: list[TeamRow]

    @property
    def shared_directions(self) -> list[str]:
        return [
            board.test_set.direction for board in self.boards if board.test_set.shares_references
        ]


def load_overview(viewer: Viewer, phase_name: str = "") -> Overview:
    """Return teams by directions, in the phase `phase_name` or else the current phase."""
    test_sets = viewer.query_test_sets()
    if phase_name:
        test_sets = test_sets.filter(phase__name=phase_name)
    boards = load_boards(viewer, select_current_test_sets(list(test_sets)), BoardSelection())
    best_rows_by_board = [{row.team: row for row in reversed(board.rows)} for board in boards]
    team_rows = [
        TeamRow(team, [rows_by_team.get(team) for rows_by_team in best_rows_by_board])
        for team in set().union(*best_rows_by_board)
    ]
    team_rows.sort(key=lambda team_row: (-team_row.win_count, team_row.mean_rank, team_row.team))
    return Overview(boards, team_rows)
