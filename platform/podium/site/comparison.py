"""Two systems side by side."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evaluation.diagnostics import report
from podium.campaigns.access import get_viewer, require_or_404
from podium.leaderboards.board import load_board
from podium.leaderboards.comparison import compute_p_value, load_pair
from podium.leaderboards.selection import BoardSelection
from podium.web.caching import cache_by_revision

SORT_ORDERS = {"gain": "Largest gain", "loss": "Largest loss", "position": "Test set order"}
PAGE_SIZE = 25


@require_safe
@cache_by_revision
def compare_systems(request: HttpRequest, slug: str, direction: str) -> HttpResponse:
    viewer, query = get_viewer(request.user, slug), request.GET
    selection = BoardSelection(phase=query.get("phase", ""), sort=query.get("sort", ""), runs="all")
    board = load_board(viewer, direction, selection)
    require_or_404(
        viewer.can_view_analysis(board.test_set.phase)
        and viewer.campaign.kind_instance.supports_comparison
    )
    require_or_404(len(board.rows) > 1)
    index_by_id = {str(row.id): index for index, row in enumerate(board.rows)}
    require_or_404(all(query[key] in index_by_id for key in "ab" if key in query))
    first_row = board.rows[index_by_id.get(query.get("a", ""), 1)]
    second_row = board.rows[index_by_id.get(query.get("b", ""), 0)]
    pair = load_pair(board, first_row, second_row)
    order, search_text = query.get("order", ""), query.get("q", "")[:200]
    order = order if order in SORT_ORDERS else "gain"
    segment_indices = report.select_segments(pair, order=order, search=search_text)  # type: ignore[arg-type]
    page = Paginator(segment_indices, PAGE_SIZE).get_page(query.get("page"))
    context = {
        "viewer": viewer,
        "board": board,
        "compared_rows": [("a", first_row), ("b", second_row)],
        "p_value": compute_p_value(pair),
        "sort_orders": SORT_ORDERS,
        "order": order,
        "search_text": search_text,
        "page": page,
        "summary_html": report.render_summary(pair),
        "segments_html": report.render_segments(pair, list(page)),
    }
    return render(request, "leaderboards/compare.html", context)
