from django.http import Http404, HttpRequest, HttpResponse

from evaluation.corpus import File
from podium.campaigns.access import get_viewer
from podium.demo.loading import DEMO_DATA_DIRECTORY, EXAMPLE_DIRECTORIES
from podium.web.responses import send_file


def download_sample(request: HttpRequest, slug: str, direction: str) -> HttpResponse:
    """Return the sample output that an example campaign's description links to."""
    get_viewer(request.user, slug).get_test_set(direction)
    path = (
        next((DEMO_DATA_DIRECTORY / EXAMPLE_DIRECTORIES[slug]).glob("sample.*"), None)
        if slug in EXAMPLE_DIRECTORIES
        else None
    )
    if path is None:
        raise Http404
    return send_file(File(path.name, path.read_bytes()))
