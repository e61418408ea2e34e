from dataclasses import replace

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.csp import CSP
from django.views.decorators.csp import csp_override
from django.views.decorators.http import require_safe

from podium.campaigns.access import get_viewer, require_or_404
from podium.leaderboards import charts, exports
from podium.leaderboards.board import load_board
from podium.leaderboards.overview import load_overview
from podium.leaderboards.provenance import PUBLIC_REFERENCES_NOTICE, format_score_command
from podium.leaderboards.selection import BoardSelection
from podium.web.caching import cache_by_revision
from podium.web.responses import send_file


@require_safe
@cache_by_revision
def show_board(request: HttpRequest, slug: str, direction: str) -> HttpResponse:
    viewer = get_viewer(request.user, slug)
    board = load_board(viewer, direction, BoardSelection.from_query(request.GET))
    phase, test_sets = board.test_set.phase, list(viewer.query_test_sets())
    context = {
        "viewer": viewer,
        "board": board,
        "phase": phase,
        "scoring_version": board.test_set.scoring_version,
        "phase_test_sets": [test_set for test_set in test_sets if test_set.phase == phase],
        "phases": [test_set.phase for test_set in test_sets if test_set.direction == direction],
        "query_string": board.selection.to_query(),
        "metric_columns": [
            (metric, board.selection.to_query(sort=metric.name)) for metric in board.metrics
        ],
        "has_baseline": any(row.is_baseline for row in board.rows),
        "command": format_score_command(board),
        "public_references_notice": PUBLIC_REFERENCES_NOTICE,
        "can_view_references": viewer.can_view_references(phase),
        "can_compare": viewer.can_view_analysis(phase)
        and viewer.campaign.kind_instance.supports_comparison,
        "max_chart_rows": charts.MAX_ROWS,
        "charts": [(name, caption) for name, (caption, _) in charts.CHARTS.items()],
        "export_formats": [(suffix, label) for suffix, (label, _) in exports.FORMATS.items()],
    }
    return render(request, "leaderboards/board.html", context)


@require_safe
@cache_by_revision
def show_overview(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = get_viewer(request.user, slug)
    context = {
        "viewer": viewer,
        "overview": load_overview(viewer, request.GET.get("phase", "")),
        "phases": viewer.campaign.phases.all(),
    }
    return render(request, "leaderboards/overview.html", context)


@require_safe
@cache_by_revision
def export_board(request: HttpRequest, slug: str, direction: str, suffix: str) -> HttpResponse:
    require_or_404(suffix in exports.FORMATS)
    board = load_board(
        get_viewer(request.user, slug), direction, BoardSelection.from_query(request.GET)
    )
    return send_file(exports.export_board(board, suffix))


@require_safe
@csp_override(settings.SECURE_CSP | {"style-src": [CSP.UNSAFE_INLINE], "script-src": [CSP.NONE]})
@cache_by_revision
def show_chart(request: HttpRequest, slug: str, direction: str, name: str) -> HttpResponse:
    selection = BoardSelection.from_query(request.GET)
    if name == "progress":
        selection = replace(selection, runs="all")
    board = load_board(get_viewer(request.user, slug), direction, selection)
    require_or_404(name in charts.CHARTS and board.significance_matrix is not None)
    return HttpResponse(charts.render_svg(board, name), content_type="image/svg+xml")
