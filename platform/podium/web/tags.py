"""Template filters and tags, available in every template."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from babel import Locale
from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from evaluation.direction import Direction
from evaluation.metrics.base import Metric
from podium.common import clock

register = template.Library()
# Raw HTML is escaped, and images are disabled because pages load nothing from other hosts.
_markdown = MarkdownIt("js-default").disable("image")


@register.filter
def render_markdown(text: str) -> SafeString:
    return SafeString(_markdown.render(text))


@register.filter
def format_timestamp(value: datetime) -> SafeString:
    """Render `value` in UTC; site.js converts it to the browser's time zone."""
    utc_time = value.astimezone(UTC)
    text = f"{utc_time.day} {utc_time:%b %Y, %H:%M} UTC"
    return format_html(
        '<time datetime="{}">{}</time>', utc_time.isoformat(timespec="seconds"), text
    )


@register.filter
def format_deadline(value: datetime | None) -> SafeString | str:
    if value is None:
        return "no deadline"
    aoe_time = value.astimezone(clock.AOE)
    return format_html(
        '{} <span class="aoe">({})</span>',
        format_timestamp(value),
        f"{aoe_time.day} {aoe_time:%b, %H:%M} AoE",
    )


@register.filter
def get_metric_value(values: Mapping[str, Any], metric: Metric) -> Any:
    return values.get(metric.name)


@register.filter
def format_score(value: float | None, metric: Metric) -> str:
    return "" if value is None else f"{value:.{metric.decimals}f}"


@register.filter
def format_difference(value: float | None, metric: Metric) -> str:
    return f"{value:+.{metric.decimals}f}".replace("-", "−") if value else "–"


@register.simple_tag
def render_score_cell(row: Any, metric: Metric) -> SafeString:
    """Render a score and its interval in one call, for speed: a large board has thousands."""
    score, low, high = (
        format_score(value, metric) for value in (row.scores[metric.name], *row.ci[metric.name])
    )
    separator = " to " if low.startswith("-") else "–"
    return format_html("<b>{}</b> <small>{}{}{}</small>", score, low, separator, high)


@register.simple_tag
def render_overview_cells(team_row: Any, boards: Sequence[Any]) -> SafeString:
    """Render a team's row in one call, for speed. Its values are numbers, so none is escaped."""

    def render_cell(row: Any, metric: Metric) -> str:
        if row is None:
            return "<td></td>"
        win_class = " win" if row.is_winner else ""
        rank_html = f" <small>#{row.rank_range.rank:d}</small>" if row.rank_range else ""
        score = format_score(row.scores[metric.name], metric)
        return f'<td class="number{win_class}">{score}{rank_html}</td>'

    return SafeString(
        "".join(
            map(render_cell, team_row.best_rows, (board.metric for board in boards), strict=True)
        )
    )


@register.filter
def format_languages(direction: str) -> str:
    def get_language_name(tag: str) -> str:
        language, *subtags = re.split("[-_]", tag)
        name = Locale("en").languages.get(language, language)
        return f"{name} ({', '.join(subtags)})" if subtags else name

    parsed_direction = Direction.from_string(direction)
    tags = dict.fromkeys([parsed_direction.source, parsed_direction.target])
    return " → ".join(map(get_language_name, tags))


@register.simple_tag(takes_context=True)
def render_tab(
    context: Any, label: str, url_name: str, slug: str, active_for: str = ""
) -> SafeString:
    """Link to `url_name`, marked as current there and in the views or namespaces `active_for`."""
    match = context["request"].resolver_match
    current_names = {match.view_name, match.namespace}
    is_current = match.view_name == url_name or not current_names.isdisjoint(active_for.split())
    aria_attribute = SafeString(' aria-current="page"' if is_current else "")
    return format_html(
        '<a href="{}"{}>{}</a>', reverse(url_name, args=[slug]), aria_attribute, label
    )
