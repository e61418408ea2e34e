"""A campaign's audit log."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from podium.campaigns.access import Viewer
from podium.console.views import require_organizer
from podium.web.requests import UserRequest

PAGE_SIZE = 100


@require_organizer
def show_audit_log(request: UserRequest, viewer: Viewer) -> HttpResponse:
    page = Paginator(viewer.campaign.audit.all(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "console/audit.html", {"viewer": viewer, "page": page})
