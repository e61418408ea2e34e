from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header

from evaluation.corpus import File


def send_file(file: File) -> HttpResponse:
    """Return `file` as a binary attachment, so that no browser renders an upload as a page."""
    disposition = content_disposition_header(True, file.name) or "attachment"
    return HttpResponse(
        file.data, "application/octet-stream", headers={"Content-Disposition": disposition}
    )


def render_error(request: HttpRequest, message: str, status: int) -> HttpResponse:
    """Return `message` as JSON or HTML without a database query, since it may be unavailable."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return HttpResponse(render_to_string("error.html", {"message": message}), status=status)
