"""Coming in by a link or an invitation, and moving between organizations."""

from uuid import UUID

from allauth.account.utils import perform_login
from django import forms
from django.contrib import auth, messages
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import rotate_token
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from aradus.console.pages import attempt, page
from aradus.signin.adapters import back_to_sign_in
from aradus.tenancy import credentials, members, support
from aradus.tenancy.actors import Actor
from aradus.tenancy.context import tenant
from aradus.tenancy.middleware import SESSION_KEY
from aradus.tenancy.models import Invitation, Membership, User


class NewAccountForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=200)
    password = forms.CharField(
        label="Choose a password", strip=False, validators=[validate_password], widget=forms.PasswordInput
    )


@require_GET
@never_cache
def sign_in(request: HttpRequest, secret: str) -> HttpResponse:
    if organization_id := credentials.organization_of(secret):
        with tenant(organization_id):
            link = credentials.use_link(secret)
        if link:
            auth.logout(request)
            _choose(request, organization_id)
            if link.for_support:
                request.session[support.SESSION_KEY] = support.stamp(link.organization, link.user)
            # allauth asks for the second factor, if the person has one.
            return perform_login(request, link.user, redirect_url="/")
    return _expired(request, "sign-in link")


@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if organization_id := credentials.organization_of(secret):
        with tenant(organization_id):
            if invitation := members.find_invitation(secret):
                return _join(request, invitation)
    return _expired(request, "invitation")


def _join(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    known = User.objects.filter(email=invitation.email).first()
    if known and request.user != known:
        auth.logout(request)
        messages.info(request, f"Sign in as {invitation.email} to accept the invitation.")
        return redirect_to_login(request.path)
    form = None if known else NewAccountForm(request.POST or None)
    if request.method == "POST" and (form is None or form.is_valid()):
        user = known or User(email=invitation.email)
        if form:
            user.name = form.cleaned_data["name"]
            user.set_password(form.cleaned_data["password"])
        if attempt(
            request,
            lambda: members.join(invitation=invitation, user=user),
            f"Welcome to {invitation.organization}.",
        ):
            _choose(request, invitation.organization_id)
            return redirect("/") if known else perform_login(request, user, redirect_url="/")
    return render(request, "console/join.html", {"invitation": invitation, "form": form})


def choose_organization(request: HttpRequest) -> HttpResponse:
    if "mail" in request.POST:
        members.set_mail(actor=Actor.from_request(request), wanted=request.POST["mail"] == "on")
    memberships = Membership.objects.filter(user=request.user.pk).select_related("organization")
    for each in memberships:
        if str(each.organization_id) == request.POST.get("organization"):
            _choose(request, each.organization_id)
            return redirect("/")
    return page(request, "console/organizations.html", "Your organizations", memberships=memberships)


def _choose(request: HttpRequest, organization_id: UUID) -> None:
    request.session.pop(support.SESSION_KEY, None)
    request.session[SESSION_KEY] = str(organization_id)
    # A form in another tab was filled in for the organization it showed, and must not be saved to this one.
    rotate_token(request)


def _expired(request: HttpRequest, what: str) -> HttpResponse:
    return back_to_sign_in(request, f"That {what} has expired or has been used. Ask for a new one.")
