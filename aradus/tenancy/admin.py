"""The page on which an admin manages members, invitations and API tokens."""

from collections.abc import Callable
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from aradus import mail
from aradus.api.paging import absolute
from aradus.console.pages import RecordAdmin, attempt, page
from aradus.errors import Refused
from aradus.records.models import AuditEvent
from aradus.tenancy import credentials, members
from aradus.tenancy.actors import Actor, Right, Role
from aradus.tenancy.models import ApiToken, Membership

HERE = "admin:aradus_membership_changelist"


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)


class InvitationForm(RoleForm):
    email = forms.EmailField(max_length=254)


class TokenForm(RoleForm):
    name = forms.CharField(max_length=200)


@admin.register(Membership)
class MembershipAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        actions: dict[str, Callable[..., HttpResponse]] = {
            "invite/": invite,
            "invitations/<uuid:pk>/cancel/": cancel_invitation,
            "<uuid:pk>/": change_member,
            "tokens/": create_token,
            "tokens/<uuid:pk>/revoke/": revoke_token,
        }
        return [
            path("", guarded(show), name="aradus_membership_changelist"),
            *(
                path(route, guarded(require_POST(view)), name=view.__name__)
                for route, view in actions.items()
            ),
        ]


def show(request: HttpRequest, **shown_once: str) -> HttpResponse:
    if not Actor.from_request(request).may(Right.ADMINISTER):
        raise PermissionDenied
    about_access = AuditEvent.objects.filter(business_object=None, action__regex=r"^(member|token|link)\.")
    return page(
        request,
        "console/members.html",
        "Members",
        members=members.members(),
        invitations=members.open_invitations(),
        tokens=ApiToken.objects.filter(revoked_at=None).order_by("id"),
        roles=Role.choices,
        history=about_access.order_by("-created_at")[:20],
        shown_once=shown_once,
    )


def invite(request: HttpRequest) -> HttpResponse:
    actor = Actor.from_request(request)
    try:
        asked = _valid(InvitationForm(request.POST))
        link = absolute(request, members.invite(actor=actor, **asked))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(HERE)
    subject = f"{actor.name} invites you to {vars(request)['organization']} on Aradus"
    try:
        sent = mail.send(asked["email"], subject, f"{subject}. Join within a week:\n\n{link}\n")
    except OSError:
        sent = False
        messages.error(request, "The mail server did not take the invitation.")
    advice = "We have mailed this link to" if sent else "Send this link to"
    return show(request, label=f"{advice} {asked['email']}. It works once, for a week.", secret=link)


def cancel_invitation(request: HttpRequest, pk: UUID) -> HttpResponse:
    actor, invitation = Actor.from_request(request), get_object_or_404(members.open_invitations(), pk=pk)
    attempt(
        request,
        lambda: members.cancel_invitation(actor=actor, invitation=invitation),
        "The invitation is withdrawn.",
    )
    return redirect(HERE)


def change_member(request: HttpRequest, pk: UUID) -> HttpResponse:
    actor, member = Actor.from_request(request), get_object_or_404(members.members(), pk=pk)
    if "remove" in request.POST:
        attempt(
            request, lambda: members.remove(actor=actor, membership_id=pk), f"{member.user.name} is removed."
        )
    else:
        form, done = RoleForm(request.POST), f"{member.user.name} has the new role."
        attempt(request, lambda: members.set_role(actor=actor, membership_id=pk, **_valid(form)), done)
    return redirect("/" if member.user_id == actor.id else HERE)


def create_token(request: HttpRequest) -> HttpResponse:
    try:
        token = credentials.create_token(actor=Actor.from_request(request), **_valid(TokenForm(request.POST)))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(HERE)
    return show(request, label="Copy this token now. It cannot be shown again.", secret=token)


def revoke_token(request: HttpRequest, pk: UUID) -> HttpResponse:
    actor, token = Actor.from_request(request), get_object_or_404(ApiToken, pk=pk)
    attempt(
        request, lambda: credentials.revoke_token(actor=actor, token=token), f"{token.name} no longer works."
    )
    return redirect(HERE)


def _valid(form: forms.Form) -> dict[str, str]:
    if not form.is_valid():
        raise Refused(" ".join(str(errors[0]) for errors in form.errors.values()), code="invalid")
    return form.cleaned_data
