from typing import Any

from django.http import HttpResponse
from django.urls import reverse

from podium.api.auth import ApiRequest, OptionalAuthRouter
from podium.api.schemas import DownloadOut, add_error_responses
from podium.baselines.downloads import build_baseline_archive, query_finished_baselines
from podium.campaigns import downloads
from podium.campaigns.access import get_viewer
from podium.web.responses import send_file

router = OptionalAuthRouter(tags=["data"])
FILE_RESPONSES = add_error_responses({200: None})


@router.get("/{slug:slug}/test-sets/{direction}/source", response=FILE_RESPONSES)
def get_source(
    request: ApiRequest, slug: str, direction: str, phase: str = "", format: str = "text"
) -> HttpResponse:
    viewer = get_viewer(request.auth, slug)
    return send_file(
        downloads.build_source_file(viewer, viewer.get_test_set(direction, phase), format)
    )


@router.get("/{slug:slug}/test-sets/{direction}/references", response=FILE_RESPONSES)
def get_references(request: ApiRequest, slug: str, direction: str, phase: str = "") -> HttpResponse:
    viewer = get_viewer(request.auth, slug)
    return send_file(
        downloads.build_references_archive(viewer, viewer.get_test_set(direction, phase))
    )


@router.get("/{slug:slug}/test-sets/{direction}/outputs", response=FILE_RESPONSES)
def get_released_outputs(
    request: ApiRequest, slug: str, direction: str, phase: str = ""
) -> HttpResponse:
    viewer = get_viewer(request.auth, slug)
    return send_file(
        downloads.build_released_outputs_archive(viewer, viewer.get_test_set(direction, phase))
    )


@router.get("/{slug:slug}/datasets", response=add_error_responses({200: list[DownloadOut]}))
def list_datasets(request: ApiRequest, slug: str) -> Any:
    return [
        {
            "name": dataset.name,
            "direction": dataset.direction,
            "urls": [
                reverse("api:get_dataset", args=[slug, dataset.pk, index])
                for index in range(len(dataset.parts))
            ],
        }
        for dataset in get_viewer(request.auth, slug).campaign.datasets.all()
    ]


@router.get("/{slug:slug}/datasets/{int:pk}/{int:index}", response=FILE_RESPONSES)
def get_dataset(request: ApiRequest, slug: str, pk: int, index: int) -> HttpResponse:
    return send_file(downloads.load_dataset_file(get_viewer(request.auth, slug), pk, index))


@router.get("/{slug:slug}/baselines", response=add_error_responses({200: list[DownloadOut]}))
def list_baselines(request: ApiRequest, slug: str) -> Any:
    return [
        {
            "name": baseline.system,
            "direction": baseline.test_set.direction,
            "urls": [reverse("api:get_baseline", args=[slug, baseline.pk])],
        }
        for baseline in query_finished_baselines(get_viewer(request.auth, slug))
    ]


@router.get("/{slug:slug}/baselines/{int:pk}", response=FILE_RESPONSES)
def get_baseline(request: ApiRequest, slug: str, pk: int) -> HttpResponse:
    return send_file(build_baseline_archive(get_viewer(request.auth, slug), pk))
