from typing import Any

from django.http import HttpRequest
from ninja import Router
from ninja.security import HttpBearer

from podium.accounts.models import User
from podium.accounts.tokens import find_token_owner


class ApiRequest(HttpRequest):
    auth: User


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return find_token_owner(token)


def authenticate_without_token(request: HttpRequest) -> Any:
    """Admit a request without a token. An invalid token gets a 401, not anonymous access."""
    return None if "Authorization" in request.headers else request.user


class OptionalAuthRouter(Router):
    """Routes for which a token is optional."""

    def __init__(self, *, tags: list[str]) -> None:
        super().__init__(tags=tags, auth=[Token(), authenticate_without_token])

    def add_api_operation(self, *args: Any, **kwargs: Any) -> None:
        kwargs["openapi_extra"] = {"security": [{}]}  # `{}` makes authentication optional
        super().add_api_operation(*args, **kwargs)
