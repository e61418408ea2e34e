"""Form fields and helpers that several views share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from typing import Any

from django import forms
from django.db import transaction
from django.forms.renderers import TemplatesSetting

from evaluation.corpus import File
from evaluation.errors import InputError
from evaluation.formats.limits import MAX_FILE_BYTES, format_megabytes
from podium.common import clock
from podium.web.requests import read_uploaded_file


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"


@contextmanager
def capture_form_errors(form: forms.BaseForm) -> Iterator[None]:
    """Add an `InputError` to `form` as a non-field error, so that its input is preserved."""
    try:
        yield
    except InputError as error:
        form.add_error(None, str(error))


@contextmanager
def apply_form_atomically(form: forms.BaseForm) -> Iterator[None]:
    """Run the block in a transaction. An `InputError` rolls it back and is added to `form`."""
    with capture_form_errors(form), transaction.atomic():
        yield


class LimitedFileField(forms.FileField):
    """Cleans to a `File`. An empty file is accepted here; the readers report that error."""

    def __init__(self, *, max_bytes: int = MAX_FILE_BYTES, **kwargs: Any) -> None:
        super().__init__(allow_empty_file=True, **kwargs)
        self.max_bytes = max_bytes
        self.widget.attrs |= {
            "data-limit": max_bytes,
            "data-limit-text": format_megabytes(max_bytes),
        }

    def clean(self, data: Any, initial: Any = None) -> Any:
        uploaded_file = super().clean(data, initial)
        if uploaded_file is not None and uploaded_file.size > self.max_bytes:
            raise forms.ValidationError(
                f"It is larger than the limit of {format_megabytes(self.max_bytes)}."
            )
        return None if uploaded_file is None else read_uploaded_file(uploaded_file)


class MultipleFileInput(forms.FileInput):
    allow_multiple_selected = True


class MultipleFileField(LimitedFileField):
    widget = MultipleFileInput

    def clean(self, data: Any, initial: Any = None) -> list[File]:
        files = [LimitedFileField.clean(self, uploaded_file) for uploaded_file in data or [None]]
        return [file for file in files if file is not None]


class TimestampInput(forms.MultiWidget):
    def __init__(self) -> None:
        date_input = forms.DateInput({"type": "date", "aria-label": "Date"}, "%Y-%m-%d")
        time_input = forms.TimeInput({"type": "time", "aria-label": "Time in UTC"}, "%H:%M")
        super().__init__({"date": date_input, "time": time_input})

    def decompress(self, value: datetime | None) -> list[date | time | None]:
        if value is None:
            return [None, None]
        aoe_date = value.astimezone(clock.AOE).date()
        if value == clock.to_deadline(aoe_date):
            return [aoe_date, None]
        return [
            value.astimezone(UTC).date(),
            value.astimezone(UTC).time().replace(second=0, microsecond=0),
        ]


class TimestampField(forms.MultiValueField):
    """A date and an optional time. A deadline's default is the end of day Anywhere on Earth."""

    widget = TimestampInput

    def __init__(self, *, is_deadline: bool = True, **kwargs: Any) -> None:
        self.is_deadline = is_deadline
        default_time = "the end of that day Anywhere on Earth" if is_deadline else "midnight UTC"
        kwargs.setdefault("help_text", f"The time is UTC. A date alone means {default_time}.")
        subfields = (forms.DateField(required=False), forms.TimeField(required=False))
        super().__init__(subfields, require_all_fields=False, **kwargs)
        self.widget.is_required = False

    def compress(self, data_list: list[Any]) -> datetime | None:
        date_value, time_value = data_list or (None, None)
        if date_value is None and time_value is None:
            return None
        if date_value is None or not 1900 < date_value.year < 9000:
            raise forms.ValidationError("Give a date with a four-digit year.")
        timestamp = (
            date_value if time_value is None else datetime.combine(date_value, time_value, UTC)
        )
        return (
            clock.to_deadline(timestamp) if self.is_deadline else clock.to_opening_time(timestamp)
        )


def get_changed_values(form: forms.ModelForm) -> dict[str, Any]:
    """Return only the columns that a valid `form` changed, to preserve concurrent updates."""
    columns = {field.name for field in form.instance._meta.concrete_fields}
    return {name: getattr(form.instance, name) for name in form.changed_data if name in columns}
