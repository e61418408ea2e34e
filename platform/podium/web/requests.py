from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.forms import BaseForm
from django.http import HttpRequest

from evaluation.corpus import File
from podium.accounts.models import User


class UserRequest(HttpRequest):
    """A request that has passed `login_required`."""

    user: User


def bind_form[FormT: BaseForm](
    form_class: type[FormT], request: HttpRequest, **kwargs: Any
) -> FormT:
    """Return a form that is bound to the data of a POST request, and unbound otherwise."""
    if request.method == "POST":
        return form_class(request.POST, request.FILES, **kwargs)
    return form_class(**kwargs)


def read_uploaded_file(uploaded_file: UploadedFile) -> File:
    return File(uploaded_file.name or "upload", uploaded_file.read())


def build_absolute_url(request: HttpRequest, path: str) -> str:
    return f"{settings.SITE_URL}{path}" if settings.SITE_URL else request.build_absolute_uri(path)
