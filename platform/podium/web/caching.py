"""Response caching for leaderboards, keyed by the campaign's revision."""

from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import Any

from django.core.cache import caches
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import get_conditional_response

from podium.common.files import compute_digest

PODIUM_VERSION = version("podium")
# Raw SQL: on a cache hit, building this query with the ORM costs more than the rest of the request.
_CAMPAIGN_STATE_SQL = """
    SELECT c.revision, COUNT(CASE WHEN p.opens <= %s THEN 1 END),
        COUNT(CASE WHEN p.closes < %s THEN 1 END)
    FROM campaigns_campaign c LEFT JOIN campaigns_phase p ON p.campaign_id = c.id
    WHERE c.slug = %s GROUP BY c.revision
"""


def get_cached_response(
    request: HttpRequest, slug: str, user: Any, build_response: Callable[[], HttpResponse]
) -> HttpResponse:
    """Return the cached response for `user` and the URL, or cache that of `build_response`.

    The key includes the campaign's revision, which every change replaces, and the number of
    phases that have opened and closed, which changes with time alone.
    """
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(_CAMPAIGN_STATE_SQL, [now, now, slug])
        campaign_state = cursor.fetchone()
    user_identity = (user.pk, user.get_username(), user.is_superuser)
    key_fields = (PODIUM_VERSION, campaign_state, user_identity, request.get_full_path())
    key = compute_digest(repr(key_fields).encode())
    if (cache_entry := caches["boards"].get(key)) is None:
        uncached_response = build_response()  # raises if `user` lacks access
        cache_entry = (uncached_response.content, dict(uncached_response.items()))
        caches["boards"].set(key, cache_entry)
    content, headers = cache_entry
    etag = f'"{key[:32]}"'
    cache_headers = {"ETag": etag, "Cache-Control": "private, no-cache"}
    response = HttpResponse(content, headers=headers | cache_headers)
    return get_conditional_response(request, etag=etag, response=response) or response


def cache_by_revision(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def call_cached_view(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponse:
        return get_cached_response(
            request, slug, request.user, lambda: view(request, slug, **kwargs)
        )

    return call_cached_view
