import secrets

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator

from evaluation.direction import Direction
from evaluation.errors import InputError

RESERVED_SLUGS = {"account", "accounts", "admin", "api", "health", "metrics", "new", "static"}

# Control and direction-override characters would let a name reorder the text around it on a page.
validate_single_line = RegexValidator(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]",
    "Use one line without control characters.",
    inverse_match=True,
)


def generate_secret() -> str:
    return secrets.token_hex(16)


def validate_unreserved_slug(slug: str) -> None:
    if slug in RESERVED_SLUGS:
        raise ValidationError(f"“{slug}” is one of the site's own addresses. Choose another.")


def validate_direction(text: str) -> None:
    try:
        Direction.from_string(text)
    except InputError as error:
        raise ValidationError(str(error)) from error
