"""Removes request paths, which may contain an invitation code or a reset key, from the logs."""

import logging


def get_route(request: object) -> str:
    match = getattr(request, "resolver_match", None)
    return match.route if match else ""


def replace_path_with_route(record: logging.LogRecord) -> bool:
    """A logging filter. Django puts the path in a record's arguments and in its `request`."""
    if request := vars(record).pop("request", None):
        route = vars(record)["route"] = get_route(request)
        if isinstance(record.args, tuple):
            # Django escapes the arguments, so the path cannot be found by equality.
            record.args = tuple(
                route if str(argument).startswith("/") else argument for argument in record.args
            )
    return True
