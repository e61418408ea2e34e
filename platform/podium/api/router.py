from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.views.defaults import page_not_found
from ninja import NinjaAPI, Swagger
from ninja.errors import ValidationError

from podium.api import boards, downloads, organizing, submissions, teams
from podium.api.auth import Token
from podium.web.responses import render_error

api = NinjaAPI(
    title="Podium API",
    version="1",
    description="Reading needs no token. Make one on your account page for everything else.",
    urls_namespace="api",
    auth=Token(),
    docs=Swagger({"validatorUrl": None}),
)
for module in (boards, downloads, teams, submissions):
    api.add_router("/campaigns", module.router)
api.add_router("", organizing.router)


@api.exception_handler(ValidationError)
def handle_validation_error(request: HttpRequest, error: Any) -> HttpResponse:
    messages = [f"{detail['loc'][-1]}: {detail['msg']}." for detail in error.errors]
    return render_error(request, " ".join(messages), 400)


@api.exception_handler(Http404)
def handle_not_found(request: HttpRequest, exception: Any) -> HttpResponse:
    """Also the site's `handler404`, so that an API path that matches no route gets JSON too."""
    if not request.path.startswith("/api/"):
        return page_not_found(request, exception)
    return render_error(request, "There is no such thing here, or you may not see it.", 404)
