"""Where Aradus departs from allauth's defaults."""

import logging
import time
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from aradus import mail
from aradus.api.paging import absolute
from aradus.connectors import sealing
from aradus.tenancy.models import User

logger = logging.getLogger(__name__)
SIGNED_IN_AT, FRESH_SECONDS = "signed_in_at", 600


def back_to_sign_in(request: HttpRequest, why: str) -> HttpResponse:
    messages.error(request, why)
    return redirect("account_login")


def provider_failed(request: HttpRequest, cause: object) -> HttpResponse:
    logger.warning("Single sign-on failed: %r", cause)
    return back_to_sign_in(request, "Signing in through your provider did not work. Try again.")


class Accounts(DefaultAccountAdapter):
    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        request.session[SIGNED_IN_AT] = time.time()

    def is_reauthentication_required(self, **about: Any) -> bool:
        """Someone who has only ever come in by link or through the provider has nothing to be asked for."""
        is_stale = time.time() - self.request.session.get(SIGNED_IN_AT, 0) > FRESH_SECONDS
        return is_stale and bool(self.get_reauthentication_methods(self.request.user))

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return "/"

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        link = absolute(self.request, urlsplit(context["password_reset_url"]).path)
        body = (
            f"Choose a new password within an hour:\n\n{link}\n\nIf you did not ask for this, do nothing.\n"
        )
        try:
            mail.send(user.email, "Your password for Aradus", body)
        except OSError as error:
            # An error on the page would tell a stranger that the address has an account.
            logger.error("The mail server did not take a password reset: %s", error)


class SecondFactors(DefaultMFAAdapter):
    def encrypt(self, text: str) -> str:
        return sealing.seal({"secret": text})

    def decrypt(self, encrypted_text: str) -> str:
        return sealing.unseal(encrypted_text)["secret"]


class SingleSignOn(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        # allauth has looked for an account with an address that the provider calls verified.
        is_member = sociallogin.is_existing and sociallogin.user.memberships.exists()
        # No identity is ever tied to an account, so the address is checked at each sign-in.
        if not is_member or sociallogin.state.get("process") != "login":
            why = "No member has that address, or your provider has not verified it. Ask an admin."
            raise ImmediateHttpResponse(back_to_sign_in(request, why))

    def on_authentication_error(self, request: HttpRequest, provider: Any, **fault: Any) -> None:
        raise ImmediateHttpResponse(provider_failed(request, fault["exception"] or fault["error"]))
