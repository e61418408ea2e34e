"""A board's charts as SVG."""

import io
import warnings
from collections.abc import Callable

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from evaluation.significance import ALPHA
from podium.leaderboards.board import Board, BoardRow

MAX_ROWS = 40
BLUE, ORANGE, GREY = "#2457a6", "#c2571a", "#e4e7ec"

# Emit <text> elements, so that the browser's fonts cover every script, and do not parse `$`.
mpl.rcParams.update(
    {"svg.fonttype": "none", "text.parse_math": False, "svg.hashsalt": "podium", "font.size": 9}
)
warnings.filterwarnings("ignore", message="Glyph .* missing from", category=UserWarning)


def _format_label(row: BoardRow) -> str:
    return row.label if len(row.label) <= 30 else f"{row.label[:29]}…"


def _create_axes(height: float) -> Axes:
    axes = Figure(figsize=(6, height), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _plot_intervals(board: Board) -> Axes:
    rows, metric_name = board.rows[:MAX_ROWS], board.metric.name
    axes, row_indices = _create_axes(0.8 + 0.24 * len(rows)), range(len(rows))
    colours = [ORANGE if row.is_baseline else BLUE for row in rows]
    lower_bounds, upper_bounds = zip(*(row.ci[metric_name] for row in rows), strict=True)
    axes.hlines(row_indices, lower_bounds, upper_bounds, colors=colours, linewidth=2, alpha=0.5)
    axes.scatter([row.scores[metric_name] for row in rows], row_indices, c=colours, s=22, zorder=3)
    axes.set_yticks(row_indices, [_format_label(row) for row in rows])
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=f"{board.metric.label}, with 95% interval")
    axes.grid(axis="x", color=GREY)
    return axes


def _plot_significance(board: Board) -> Axes:
    rows = board.rows[:MAX_ROWS]
    assert board.significance_matrix is not None
    row_count = len(rows)
    axes, row_indices = _create_axes(min(5.5, 1.4 + 0.3 * row_count)), np.arange(row_count)
    comparison_signs = (
        np.sign(row_indices - row_indices[:, None])
        * board.significance_matrix[:row_count, :row_count]
    )
    cells = np.ma.masked_where(np.eye(row_count, dtype=bool), comparison_signs)
    palette = ListedColormap([ORANGE, GREY, BLUE])
    axes.pcolormesh(
        row_indices, row_indices, cells, cmap=palette, vmin=-1, vmax=1, edgecolors="white"
    )
    font_size = 9 if row_count < 20 else 7
    axes.set_yticks(
        row_indices,
        [f"{_format_label(row)} ({number})" for number, row in enumerate(rows, 1)],
        fontsize=font_size,
    )
    axes.set_xticks(row_indices, [str(index + 1) for index in row_indices], fontsize=font_size)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    legend_labels = {
        BLUE: "row is better",
        GREY: f"no difference at p < {ALPHA}",
        ORANGE: "row is worse",
    }
    handles = [Patch(color=colour, label=label) for colour, label in legend_labels.items()]
    axes.figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)
    return axes


def _plot_progress(board: Board) -> Axes:
    rows = sorted(board.rows, key=lambda row: row.received_at)
    times = date2num([row.received_at for row in rows])
    scores = [row.scores[board.metric.name] for row in rows]
    best_scores = (np.maximum if board.metric.higher_is_better else np.minimum).accumulate(scores)
    axes = _create_axes(3)
    axes.step(times, best_scores, where="post", color=BLUE, label="best so far")
    axes.scatter(
        times, scores, c=[ORANGE if row.is_baseline else BLUE for row in rows], s=16, alpha=0.6
    )
    margin = max(np.ptp(times) / 20, 1 / 48)
    axes.set(xlim=(times[0] - margin, times[-1] + margin), xlabel="Received (UTC)")
    axes.set_ylabel(board.metric.label)
    axes.xaxis.set_major_locator(locator := AutoDateLocator(maxticks=7))
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    axes.grid(axis="y", color=GREY)
    axes.legend(frameon=False)
    return axes


CHARTS: dict[str, tuple[str, Callable[[Board], Axes]]] = {
    "intervals": ("Scores with intervals", _plot_intervals),
    "significance": ("Head to head", _plot_significance),
    "progress": ("Progress over time", _plot_progress),
}


def render_svg(board: Board, chart_name: str) -> bytes:
    figure, buffer = CHARTS[chart_name][1](board).figure, io.BytesIO()
    assert isinstance(figure, Figure)
    figure.savefig(buffer, format="svg", metadata={"Date": None})
    return buffer.getvalue()
