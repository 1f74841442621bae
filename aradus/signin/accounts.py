"""What happens to a person's password and second factor. Each of their organizations has it in its history."""

from collections.abc import Callable
from functools import partial
from typing import Any

from allauth.account import signals
from allauth.account.models import EmailAddress
from allauth.mfa import signals as factors
from allauth.mfa.models import Authenticator
from django.contrib import auth
from django.contrib.sessions.models import Session
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone

from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from aradus.tenancy.context import tenant
from aradus.tenancy.models import User


def has_second_factor(user_id: Any) -> bool:
    return Authenticator.objects.filter(user=user_id).exists()


def reset(*, actor: Actor, user: User, password: bool, two_factor: bool, reason: str) -> None:
    """For what is lost, and may be in other hands: so it also signs the person out. Call it outside a tenant."""
    actor.require(Right.ADMINISTER)
    lost = " and ".join(["password"] * password + ["second factor"] * two_factor)
    _record(user, "reset", f"removed the {lost} of {user.email}: {reason}", actor)
    with transaction.atomic():
        if password:
            user.set_unusable_password()
            user.save(update_fields=["password"])
        if two_factor:
            Authenticator.objects.filter(user=user).delete()
        _sign_out(user)


def _sign_out(user: User, but: str | None = None) -> None:
    for session in Session.objects.filter(expire_date__gt=timezone.now()).exclude(pk=but).iterator():
        if session.get_decoded().get(auth.SESSION_KEY) == str(user.id):
            session.delete()


def _record(user: User, action: str, sentence: str, actor: Actor | None = None) -> None:
    for membership in user.memberships.all():
        with tenant(membership.organization_id):
            audit.record(actor or membership.actor, f"account.{action}", sentence)


def _recorder(action: str, sentence: str) -> Callable[..., None]:
    def record(user: User, authenticator: Authenticator | None = None, **more: Any) -> None:
        # Recovery codes come and go with the app.
        if authenticator is None or authenticator.type == Authenticator.Type.TOTP:
            transaction.on_commit(partial(_record, user, action, sentence))

    return record


for _signal, _action, _sentence in (
    (signals.password_set, "password", "set a password"),
    (signals.password_changed, "password", "changed their password"),
    (signals.password_reset, "password", "chose a new password by mail"),
    (factors.authenticator_added, "two_factor", "turned two-factor sign-in on"),
    (factors.authenticator_removed, "two_factor", "turned two-factor sign-in off"),
):
    _signal.connect(_recorder(_action, _sentence), weak=False)


@receiver(factors.authenticator_added)
def _end_sessions_that_gave_no_code(request: HttpRequest, user: User, **more: Any) -> None:
    _sign_out(user, but=request.session.session_key)


@receiver(auth.user_logged_in)
def _drop_ended_sessions(**more: Any) -> None:
    Session.objects.filter(expire_date__lt=timezone.now()).delete()


@receiver([signals.password_reset, signals.user_logged_in])
def _note_proven_address(signal: object, user: User, **more: Any) -> None:
    """Until then allauth drops the password at single sign-on, since whoever saw the invitation may have set it."""
    if signal is signals.password_reset or "sociallogin" in more:
        EmailAddress.objects.update_or_create(user=user, email=user.email, defaults={"verified": True})
