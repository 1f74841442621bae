"""Decides each request's tenant and actor: from the bearer token under /v1, from the session elsewhere."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRefresh

from aradus.api import problems, scopes
from aradus.signin import accounts
from aradus.tenancy import credentials, support
from aradus.tenancy.actors import Actor
from aradus.tenancy.context import tenant
from aradus.tenancy.models import ApiToken, Membership, Organization, User

View = Callable[[HttpRequest], HttpResponse]
SESSION_KEY = "organization"
WITHOUT_TENANT = ("/sign-in/", "/join/", "/hooks/", "/account/", "/logout/")


def enter_tenant(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        vars(request).update(actor=None, organization=None)
        if request.path.startswith(WITHOUT_TENANT):
            return get_response(request)
        return (_as_token if request.path.startswith("/v1/") else _as_person)(request, get_response)

    return middleware


def _as_token(request: HttpRequest, view: View) -> HttpResponse:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    organization_id = credentials.organization_of(secret.strip())
    if scheme.lower() != "bearer" or organization_id is None:
        return view(request)
    with tenant(organization_id):
        if token := credentials.use_token(secret.strip()):
            if refusal := _refusal(token, request):
                return refusal
            vars(request).update(actor=token.actor)
        return view(request)


def _refusal(token: ApiToken, request: HttpRequest) -> HttpResponse | None:
    if token.has_expired:
        return problems.problem(401, "token_expired", "The token has expired. An admin can make a new one.")
    if token.used_at and token.calls > token.calls_a_minute:
        refusal = problems.problem(429, "throttled", f"This token has {token.calls_a_minute} calls a minute.")
        refusal["Retry-After"] = 60 - token.used_at.second
        return refusal
    if not scopes.allow(token.scopes, request):
        return problems.problem(403, "out_of_scope", f"This token is only for {', '.join(token.scopes)}.")
    return None


def _as_person(request: HttpRequest, view: View) -> HttpResponse:
    if not isinstance(request.user, User):
        return view(request)
    is_support = support.SESSION_KEY in request.session
    if not (found := (_as_support if is_support else _as_member)(request, request.user)):
        return view(request)
    actor, organization = found
    is_leaving = request.path == "/organizations/"
    if organization.requires_two_factor and not is_leaving and not accounts.has_second_factor(actor.id):
        return _ask_for_second_factor(request, organization)
    vars(request).update(actor=actor, organization=organization)
    with tenant(organization.id):
        response = view(request)
        if is_support:
            support.note_look(actor, request, response)
        return response


def _as_member(request: HttpRequest, user: User) -> tuple[Actor, Organization] | None:
    memberships = Membership.objects.filter(user=user).select_related("organization", "user").order_by("id")
    chosen = request.session.get(SESSION_KEY)
    first = min(memberships, key=lambda each: str(each.organization_id) != chosen, default=None)
    return (first.actor, first.organization) if first else None


def _as_support(request: HttpRequest, user: User) -> tuple[Actor, Organization] | None:
    organization = Organization.objects.get(id=request.session[SESSION_KEY])
    if organization.has_support and request.session[support.SESSION_KEY] == support.stamp(organization, user):
        return support.actor_for(organization, user), organization
    return None


def _ask_for_second_factor(request: HttpRequest, organization: Organization) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    if not len(messages.get_messages(request)):
        messages.info(request, f"{organization} requires two-factor sign-in.")
    return redirect("mfa_activate_totp")
