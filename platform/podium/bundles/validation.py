"""Validating model instances, with errors located in `campaign.toml`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model

from evaluation.errors import InputError


@contextmanager
def locate_errors(key: str) -> Iterator[None]:
    """Prefix validation and input errors with `key`, their location in `campaign.toml`."""
    try:
        yield
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        location = ".".join(filter(None, [key, "" if field == NON_FIELD_ERRORS else field]))
        raise InputError(f"{location}: {messages[0]}") from error
    except InputError as error:
        raise type(error)(f"{key}: {error}" if key else str(error)) from error


def create_row[M: Model](row: M) -> M:
    row.full_clean()
    row.save()
    return row


def clean_values(row: Model, values: dict[str, Any]) -> dict[str, Any]:
    """Validate `values` on a copy of `row`, and return them as the model normalizes them."""
    candidate = copy(row)
    for name, value in values.items():
        setattr(candidate, name, value)
    candidate.full_clean()
    return get_values(candidate, values)


def get_values(row: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
