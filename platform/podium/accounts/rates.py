import time

from django.conf import settings
from django.db.models import Case, F, When

from podium.accounts.models import UploadRate, User
from podium.common.errors import RateLimitExceeded


def count_upload(user: User) -> None:
    """Count a file against the rate limit of `user`, atomically across processes."""
    minute, limit = int(time.time() // 60), settings.UPLOADS_PER_MINUTE
    UploadRate.objects.get_or_create(user=user)
    below_limit = UploadRate.objects.filter(user=user).exclude(minute=minute, count__gte=limit)
    count = Case(When(minute=minute, then=F("count") + 1), default=1)
    if not below_limit.update(count=count, minute=minute):
        raise RateLimitExceeded(
            f"You can send {limit} files a minute. Wait a minute and try again."
        )
