"""The page on which an admin manages members, invitations, API tokens and support's access."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from allauth.mfa.models import Authenticator
from django import forms
from django.contrib import admin, messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from aradus import mail
from aradus.api.paging import absolute
from aradus.api.scopes import SCOPES
from aradus.console.access import allowed
from aradus.console.pages import RecordAdmin, attempt, page
from aradus.errors import Refused
from aradus.records.models import AuditEvent
from aradus.tenancy import credentials, members, operations, support
from aradus.tenancy.actors import Actor, Right, Role
from aradus.tenancy.models import CALLS_A_MINUTE, ApiToken, Membership

HERE = "admin:aradus_membership_changelist"


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)


class InvitationForm(RoleForm):
    email = forms.EmailField(max_length=254)


class TokenForm(RoleForm):
    name = forms.CharField(max_length=200)
    scopes = forms.MultipleChoiceField(
        choices=[(name, name) for name in SCOPES], required=False, widget=forms.CheckboxSelectMultiple
    )
    days = forms.IntegerField(
        initial=365, required=False, widget=forms.NumberInput({"placeholder": "No end"})
    )
    calls_a_minute = forms.IntegerField(initial=CALLS_A_MINUTE)


class SupportForm(forms.Form):
    reason = forms.CharField(max_length=200)
    role = forms.ChoiceField(choices=[(each.value, each.label) for each in support.ROLES])
    hours = forms.IntegerField(initial=4)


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
            "two-factor/": require_two_factor,
            "support/": grant_support,
            "support/end/": end_support,
        }
        return [
            path("", guarded(show), name="aradus_membership_changelist"),
            *(
                path(route, guarded(require_POST(view)), name=view.__name__)
                for route, view in actions.items()
            ),
        ]


def show(request: HttpRequest, **shown_once: str) -> HttpResponse:
    allowed(request, Right.ADMINISTER)
    about_access = AuditEvent.objects.filter(
        business_object=None, action__regex=r"^(member|token|link|account)\.|^support\.(granted|ended)"
    )
    factors = Authenticator.objects.filter(user=OuterRef("user"))
    return page(
        request,
        "console/members.html",
        "Members",
        members=members.members().annotate(has_second_factor=Exists(factors)),
        invitations=members.open_invitations(),
        tokens=ApiToken.objects.filter(revoked_at=None).order_by("id"),
        token_form=TokenForm(initial={"role": Role.REVIEWER}, auto_id=False),
        support_form=SupportForm(auto_id=False),
        grant=support.latest_grant,
        by_support=support.history()[:100],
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


def require_two_factor(request: HttpRequest) -> HttpResponse:
    required = request.POST.get("required") == "on"
    done = f"Two-factor sign-in is {'required' if required else 'optional'}."
    attempt(request, lambda: operations.require_two_factor(**_acting(request), required=required), done)
    return redirect(HERE)


def grant_support(request: HttpRequest) -> HttpResponse:
    form = SupportForm(request.POST)
    attempt(request, lambda: support.grant(**_acting(request), **_valid(form)), "Support can now sign in.")
    return redirect(HERE)


def end_support(request: HttpRequest) -> HttpResponse:
    attempt(request, lambda: support.end(**_acting(request)), "Support's access has ended.")
    return redirect(HERE)


def _acting(request: HttpRequest) -> dict[str, Any]:
    return {"actor": Actor.from_request(request), "organization": vars(request)["organization"]}


def _valid(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Refused(" ".join(str(errors[0]) for errors in form.errors.values()), code="invalid")
    return form.cleaned_data
