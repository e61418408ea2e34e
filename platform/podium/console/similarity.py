"""Submissions that are near-duplicates of each other or of a reference."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from podium.campaigns.access import Viewer, require_or_404
from podium.console.views import require_organizer
from podium.submissions.near_duplicates import find_near_duplicates
from podium.web.requests import UserRequest


@require_organizer
def show_near_duplicates(request: UserRequest, viewer: Viewer, pk: int) -> HttpResponse:
    require_or_404(viewer.campaign.kind_instance.supports_similarity_check)
    test_set = get_object_or_404(viewer.query_test_sets(), pk=pk)
    context = {
        "viewer": viewer,
        "test_set": test_set,
        "near_duplicates": find_near_duplicates(test_set),
    }
    return render(request, "console/similarity.html", context)
