"""Campaigns and their results."""

from typing import Any, Literal

from django.http import HttpResponse, JsonResponse
from ninja import Query, Schema

from podium.api.auth import ApiRequest, OptionalAuthRouter
from podium.api.schemas import (
    BoardOut,
    CampaignOut,
    CampaignSummary,
    OverviewOut,
    Page,
    add_error_responses,
)
from podium.campaigns.access import get_viewer, query_visible_campaigns
from podium.leaderboards import exports
from podium.leaderboards.board import BoardRow, load_board
from podium.leaderboards.overview import load_overview
from podium.leaderboards.provenance import format_score_command
from podium.leaderboards.selection import BoardSelection, RunFilter
from podium.web.caching import get_cached_response
from podium.web.responses import send_file

router = OptionalAuthRouter(tags=["results"])


class Filters(Schema):
    phase: str = ""
    track: str = ""
    runs: RunFilter = "primary"
    domain: str = ""
    reference: str = ""
    sort: str = ""


class CampaignPage(Schema):
    items: list[CampaignSummary]
    count: int


@router.get("", response=add_error_responses({200: CampaignPage}))
def list_campaigns(request: ApiRequest, page: Query[Page]) -> Any:
    campaigns = query_visible_campaigns(request.auth)
    return {"items": campaigns[page.item_slice], "count": campaigns.count()}


@router.get("/{slug:slug}", response=add_error_responses({200: CampaignOut}))
def get_campaign(request: ApiRequest, slug: str) -> Any:
    return get_viewer(request.auth, slug).campaign


@router.get("/{slug:slug}/leaderboards", response=add_error_responses({200: OverviewOut}))
def get_overview(request: ApiRequest, slug: str, phase: str = "") -> HttpResponse:
    def build_response() -> HttpResponse:
        overview = load_overview(get_viewer(request.auth, slug), phase)
        directions = [board.test_set.direction for board in overview.boards]
        teams = [
            {
                "team": team_row.team,
                "wins": team_row.win_count,
                "rows": {
                    direction: _serialize_row(row)
                    for direction, row in zip(directions, team_row.best_rows, strict=True)
                    if row
                },
            }
            for team_row in overview.team_rows
        ]
        return JsonResponse({"directions": directions, "teams": teams})

    return get_cached_response(request, slug, request.auth, build_response)


@router.get("/{slug:slug}/leaderboards/{direction}", response=add_error_responses({200: BoardOut}))
def get_leaderboard(
    request: ApiRequest, slug: str, direction: str, filters: Query[Filters]
) -> HttpResponse:
    def build_response() -> HttpResponse:
        board = load_board(
            get_viewer(request.auth, slug), direction, BoardSelection(**filters.dict())
        )
        scoring_version = board.test_set.active_scoring_version
        return JsonResponse(
            {
                "direction": direction,
                "phase": board.selection.phase,
                "sort": board.metric.name,
                "reference_version": scoring_version.reference_version,
                "shares_references": board.test_set.shares_references,
                "cleanup_version": scoring_version.cleanup_version,
                "signatures": board.signatures,
                "command": format_score_command(board),
                "rows": [_serialize_row(row) for row in board.rows],
            }
        )

    return get_cached_response(request, slug, request.auth, build_response)


@router.get(
    "/{slug:slug}/leaderboards/{direction}/table", response=add_error_responses({200: None})
)
def export_leaderboard(
    request: ApiRequest,
    slug: str,
    direction: str,
    filters: Query[Filters],
    format: Literal["csv", "json", "md", "tex"] = "csv",
) -> HttpResponse:
    def build_response() -> HttpResponse:
        board = load_board(
            get_viewer(request.auth, slug), direction, BoardSelection(**filters.dict())
        )
        return send_file(exports.export_board(board, format))

    return get_cached_response(request, slug, request.auth, build_response)


def _serialize_row(row: BoardRow) -> dict[str, Any]:
    rank_range = row.rank_range
    return {
        "rank": rank_range and rank_range.rank,
        "rank_range": rank_range and [rank_range.best, rank_range.worst],
        "cluster": rank_range and rank_range.cluster,
        "id": row.id,
        "team": row.team,
        "system": row.system,
        "track": row.track,
        "primary": row.is_primary,
        "baseline": row.is_baseline,
        "scores": row.scores,
        "ci": row.ci,
        "from_top": row.from_top,
        "from_baseline": row.from_baseline,
    }
