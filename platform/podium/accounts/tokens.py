import secrets

from podium.accounts.models import ApiToken, User
from podium.common.files import compute_digest


def issue_token(*, user: User, name: str) -> str:
    token = f"podium_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, name=name, sha256=compute_digest(token.encode()))
    return token


def find_token_owner(token: str) -> User | None:
    return User.objects.filter(
        api_tokens__sha256=compute_digest(token.encode()), is_active=True
    ).first()
