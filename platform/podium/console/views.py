"""The access check and the responses that the console's views share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from podium.campaigns.access import Viewer, get_organizer_viewer
from podium.web.requests import UserRequest


def require_organizer(view: Callable[..., Any]) -> Callable[..., HttpResponse]:
    """Call `view` with an organizer's `Viewer` in place of `slug`. Other users get a 404."""

    @login_required
    @wraps(view)
    def call_view(request: UserRequest, slug: str, **kwargs: Any) -> HttpResponse:
        return view(request, get_organizer_viewer(request.user, slug), **kwargs)

    return call_view


def redirect_with_message(
    request: HttpRequest, viewer: Viewer, url_name: str, message: str, *url_args: Any
) -> HttpResponse:
    messages.success(request, message)
    return redirect(f"console:{url_name}", viewer.campaign.slug, *url_args)


def render_form_page(
    request: HttpRequest, viewer: Viewer, form: BaseForm, title: str, **context: Any
) -> HttpResponse:
    return render(
        request, "console/form.html", {"viewer": viewer, "form": form, "title": title, **context}
    )
