"""Those of allauth's pages that Aradus uses. There is no sign-up, and nobody changes their own address."""

from collections.abc import Callable

from allauth.account import views as account
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.urls import include, path, re_path
from requests import RequestException

from aradus.signin.adapters import back_to_sign_in, provider_failed
from aradus.tenancy import support
from aradus.tenancy.actors import Actor


def login(request: HttpRequest) -> HttpResponse:
    # The console sends them here, and allauth would send them back.
    if request.user.is_authenticated and Actor.from_request(request) is None:
        was_support = support.SESSION_KEY in request.session
        auth.logout(request)
        why = "Support's access has ended." if was_support else "You are not a member of any organization."
        return back_to_sign_in(request, why)
    return account.login(request)


def _reaching_provider(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    def guarded(request: HttpRequest, provider_id: str) -> HttpResponse:
        try:
            return view(request, provider_id)
        except RequestException as error:
            return provider_failed(request, error)

    return guarded


def reset_password(request: HttpRequest) -> HttpResponse:
    if not settings.SENDS_MAIL:
        return back_to_sign_in(
            request, "This Aradus sends no mail. Ask whoever runs it to reset your password."
        )
    return account.password_reset(request)


pages = [
    path("inactive/", account.account_inactive, name="account_inactive"),
    path("confirm/", account.reauthenticate, name="account_reauthenticate"),
    path("password/", account.password_change, name="account_change_password"),
    path("password/set/", account.password_set, name="account_set_password"),
    path("reset/", reset_password, name="account_reset_password"),
    path("reset/sent/", account.password_reset_done, name="account_reset_password_done"),
    path("reset/done/", account.password_reset_from_key_done, name="account_reset_password_from_key_done"),
    re_path(
        r"^reset/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>[\w-]+)/$",
        account.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("two-factor/", include("allauth.mfa.urls")),
    re_path(r"^(?P<provider_id>oidc)/$", _reaching_provider(oidc.login), name="openid_connect_login"),
    re_path(
        r"^(?P<provider_id>oidc)/callback/$",
        _reaching_provider(oidc.callback),
        name="openid_connect_callback",
    ),
]
urlpatterns = [
    path("login/", login, name="account_login"),
    path("logout/", account.logout, name="account_logout"),
    path("account/", include(pages)),
]
