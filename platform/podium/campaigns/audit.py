from collections.abc import Mapping

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser

from podium.campaigns.models import AuditEntry, Campaign

type Actor = AbstractBaseUser | AnonymousUser | None  # None for the operator's commands and jobs
_MAX_VALUE_CHARACTERS = 80


def create_audit_entry(campaign: Campaign, actor: Actor, text: str) -> None:
    name = actor.get_username() if actor else "(operator)"
    AuditEntry.objects.create(campaign=campaign, actor=name, text=text)


def describe_values(values: Mapping[str, object]) -> str:
    """Return text such as "visibility to blind; rules", without the values that are long."""
    descriptions = []
    for name, value in values.items():
        text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        descriptions.append(f"{name} to {text}" if len(text) <= _MAX_VALUE_CHARACTERS else name)
    return "; ".join(descriptions)
