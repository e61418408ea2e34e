"""An organizer's and an operator's actions, through the console, the API and Django's admin."""

import html
import io
from datetime import timedelta
from zipfile import ZipFile

from django.utils import timezone

from tests.support import example
from tests.support.clients import attach_file, read_body

PAST, FUTURE = "2025-06-01", "2999-01-01"


def get_text(response):
    return html.unescape(read_body(response))


def read_zip(response):
    archive = ZipFile(io.BytesIO(response.getvalue()))
    return {name: archive.read(name) for name in archive.namelist()}


def close_phase(phase):
    phase.refresh_from_db()
    phase.closes = timezone.now() - timedelta(seconds=1)
    phase.save()


def edit_phase(organizer, phase, **changes):
    phase.refresh_from_db()
    fields = {"name": phase.name, "visibility": phase.visibility}
    for name in ("opens", "closes"):
        if (value := getattr(phase, name)) and f"{name}_date" not in changes:
            fields |= {f"{name}_date": f"{value:%Y-%m-%d}", f"{name}_time": f"{value:%H:%M}"}
    return organizer.post_form(f"manage/phases/{phase.pk}/", **fields | changes)


def add_test_set(organizer, phase, direction, source, reference):
    files = {
        "source": attach_file(source, "new.src"),
        "references": attach_file(reference, "new.ref"),
    }
    return organizer.post_form(
        "manage/test-sets/new/", phase=phase.pk, direction=direction, **files
    )


def add_dataset(organizer, content, name="data", direction="es-ca", role="train", **fields):
    first = attach_file(content, f"{name}.txt")
    return organizer.post_form(
        "manage/datasets/new/", name=name, direction=direction, role=role, first=first, **fields
    )


def release_outputs(organizer, phase, **fields):
    return organizer.post_form(
        f"manage/phases/{phase.pk}/combination/", closes_date=FUTURE, **fields
    )


def post_bundle(organizer, data, **fields):
    return organizer.api.post(
        "/api/v1/imports", {"bundle": attach_file(data, "bundle.zip")} | fields
    )


def import_example(organizer, overwrite=False, **arguments):
    return post_bundle(organizer, example.build_bundle(**arguments).data, overwrite=overwrite)


def post_admin_form(operator, path, **changes):
    """Post an admin page's form and its inlines as they open, with `changes`."""
    context = operator.web.get(path).context
    forms = [context["adminform"].form]
    for inline in context["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset.forms]
    fields = {}
    for field in (field for form in forms for field in form):
        value = field.value()
        if hasattr(value, "tzinfo"):
            fields[f"{field.html_name}_0"] = f"{value:%Y-%m-%d}"
            fields[f"{field.html_name}_1"] = f"{value:%H:%M:%S}"
        else:
            fields[field.html_name] = value
    sent = {key: value for key, value in (fields | changes).items() if value is not None}
    return operator.web.post(path, sent, follow=True)
