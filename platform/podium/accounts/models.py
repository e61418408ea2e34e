from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    can_organize = models.BooleanField(default=False, help_text="May create campaigns.")


class ApiToken(models.Model):
    """Only the hash is stored; the token itself is displayed once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=60, help_text="Where you will use it, such as “cluster”.")
    sha256 = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name


class UploadRate(models.Model):
    """The number of files that `user` uploaded in `minute`, counted from the Unix epoch."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    minute = models.BigIntegerField(default=0)
    count = models.IntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.user}: {self.count}"
