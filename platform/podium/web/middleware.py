import logging
import time
from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from evaluation.errors import InputError
from evaluation.formats.limits import MAX_FILE_BYTES, MEGABYTE, format_megabytes
from podium.bundles.sources import BUNDLE_LIMITS
from podium.common.logs import get_route
from podium.web.responses import render_error

logger = logging.getLogger("podium.requests")
type View = Callable[[HttpRequest], HttpResponse]
BUNDLE_URL_NAMES = {"new-campaign", "import_bundle"}


def log_requests(get_response: View) -> View:
    def handle_request(request: HttpRequest) -> HttpResponse:
        start_time = time.monotonic()
        response = get_response(request)
        if "Cache-Control" not in response:
            add_never_cache_headers(response)  # most pages depend on the user
        log_fields = {
            "method": request.method,
            "route": get_route(request),
            "status": response.status_code,
            "seconds": round(time.monotonic() - start_time, 3),
        }
        logger.info("Request", extra=log_fields)
        return response

    return handle_request


class RequestGuardMiddleware(MiddlewareMixin):
    """Rejects oversized requests before reading them, and maps exceptions to error responses."""

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return render_error(request, "The address holds a null character.", 400)
        content_length = request.META.get("CONTENT_LENGTH") or "0"
        if not content_length.isdigit() or int(content_length) <= MAX_FILE_BYTES + MEGABYTE:
            return None
        match = request.resolver_match
        is_organizer_route = match and (
            match.namespace == "console" or match.url_name in BUNDLE_URL_NAMES
        )
        # The API checks its token before it reads a body.
        may_be_authenticated = request.path.startswith("/api/") or request.user.is_authenticated
        accepts_bundle = is_organizer_route and may_be_authenticated
        max_bytes = BUNDLE_LIMITS.max_file_bytes if accepts_bundle else MAX_FILE_BYTES
        if int(content_length) <= max_bytes + MEGABYTE:
            return None
        return render_error(
            request, f"The upload is larger than the limit of {format_megabytes(max_bytes)}.", 413
        )

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, InputError):
            return render_error(request, str(exception), getattr(exception, "status", 400))
        if isinstance(exception, PermissionDenied):
            return render_error(request, str(exception) or "You may not do this.", 403)
        if isinstance(exception, OperationalError | OSError):
            logger.error("Storage is unavailable", exc_info=exception)
            response = render_error(
                request, "The site cannot do this right now. Try again shortly.", 503
            )
            response["Retry-After"] = "5"
            return response
        return None
