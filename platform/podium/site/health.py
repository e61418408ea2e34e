"""Endpoints for a load balancer and for Prometheus."""

from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from podium.accounts.tokens import find_token_owner
from podium.operations.monitoring import collect_job_metrics


def check_health(request: HttpRequest) -> HttpResponse:
    """Check only the database: the site accepts uploads while the broker is unavailable."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return JsonResponse({"status": "ok"})


def export_metrics(request: HttpRequest) -> HttpResponse:
    user = (
        find_token_owner(request.headers.get("Authorization", "").removeprefix("Bearer "))
        or request.user
    )
    if not user.is_superuser:
        return HttpResponse("An operator's API token is needed.\n", "text/plain", status=401)
    return HttpResponse(generate_latest(collect_job_metrics()), CONTENT_TYPE_LATEST)
