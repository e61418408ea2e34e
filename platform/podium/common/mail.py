from collections.abc import Iterable

from django.conf import settings
from django.core.mail import send_mass_mail
from django.db import transaction


def send_notification(addresses: Iterable[str], subject: str, text: str) -> None:
    """Mail each of `addresses` when the transaction commits. `text` must not contain scores."""
    if settings.SENDS_MAIL:
        subject = "[Podium] " + " ".join(subject.split())
        messages = [(subject, text, None, [address]) for address in addresses if address]
        transaction.on_commit(lambda: send_mass_mail(messages), robust=True)
