from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from aradus.tenancy.actors import Actor


class TokenHolder:
    is_authenticated = True


class BearerToken(BaseAuthentication):
    """The tenancy middleware has checked the token already, since the tenant must outlast the view."""

    def authenticate(self, request: Request) -> tuple[TokenHolder, Actor] | None:
        if actor := Actor.from_request(request):
            return TokenHolder(), actor
        if "Authorization" in request.headers:
            raise AuthenticationFailed("The token is not valid.")
        return None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerTokenScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
