"""A campaign's data page and the files that it links to."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from podium.baselines.downloads import build_baseline_archive, query_finished_baselines
from podium.campaigns import downloads
from podium.campaigns.access import get_viewer
from podium.web.responses import send_file


def show_data(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = get_viewer(request.user, slug)
    context = {
        "viewer": viewer,
        "test_sets": [
            (
                test_set,
                viewer.can_view_source(test_set.phase),
                viewer.can_view_references(test_set.phase),
            )
            for test_set in viewer.query_test_sets().order_by("phase__opens", "pk")
        ],
        "source_formats": viewer.campaign.kind_instance.source_formats,
        "datasets": viewer.campaign.datasets.all(),
        "baselines": [
            baseline
            for baseline in query_finished_baselines(viewer)
            if viewer.can_view_source(baseline.test_set.phase)
        ],
    }
    return render(request, "campaigns/data.html", context)


def download_source(request: HttpRequest, slug: str, direction: str) -> HttpResponse:
    viewer = get_viewer(request.user, slug)
    test_set = viewer.get_test_set(direction, request.GET.get("phase", ""))
    return send_file(
        downloads.build_source_file(viewer, test_set, request.GET.get("format", "text"))
    )


def download_references(request: HttpRequest, slug: str, direction: str) -> HttpResponse:
    viewer = get_viewer(request.user, slug)
    test_set = viewer.get_test_set(direction, request.GET.get("phase", ""))
    return send_file(downloads.build_references_archive(viewer, test_set))


def download_released_outputs(request: HttpRequest, slug: str, direction: str) -> HttpResponse:
    viewer = get_viewer(request.user, slug)
    test_set = viewer.get_test_set(direction, request.GET.get("phase", ""))
    return send_file(downloads.build_released_outputs_archive(viewer, test_set))


def download_dataset(request: HttpRequest, slug: str, pk: int, index: int) -> HttpResponse:
    return send_file(downloads.load_dataset_file(get_viewer(request.user, slug), pk, index))


def download_baseline(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    return send_file(build_baseline_archive(get_viewer(request.user, slug), pk))
