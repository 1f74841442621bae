"""Coming in by a link or an invitation, and moving between organizations."""

from uuid import UUID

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
from aradus.tenancy import credentials, members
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
            user = credentials.use_link(secret)
        if user and user.is_active:
            return _enter(request, user, organization_id)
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
            return _enter(request, user, invitation.organization_id)
    return render(request, "console/join.html", {"invitation": invitation, "form": form})


def choose_organization(request: HttpRequest) -> HttpResponse:
    if "mail" in request.POST:
        members.set_mail(actor=Actor.from_request(request), wanted=request.POST["mail"] == "on")
    memberships = Membership.objects.filter(user=request.user.pk).select_related("organization", "user")
    for each in memberships:
        if str(each.organization_id) == request.POST.get("organization"):
            return _enter(request, each.user, each.organization_id)
    return page(request, "console/organizations.html", "Your organizations", memberships=memberships)


def _enter(request: HttpRequest, user: User, organization_id: UUID) -> HttpResponse:
    auth.login(request, user)
    request.session[SESSION_KEY] = str(organization_id)
    # A form in another tab was filled in for the organization it showed, and must not be saved to this one.
    rotate_token(request)
    return redirect("/")


def _expired(request: HttpRequest, what: str) -> HttpResponse:
    messages.error(request, f"That {what} has expired or has been used. Ask for a new one.")
    return redirect("admin:login")
