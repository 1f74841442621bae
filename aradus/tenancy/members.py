"""Inviting members, changing their roles and removing them."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from aradus import locks
from aradus.errors import Conflict, Forbidden, Refused
from aradus.outbox import events
from aradus.records import audit
from aradus.tenancy import credentials
from aradus.tenancy.actors import RIGHTS, Actor, Right, Role
from aradus.tenancy.context import current_organization_id
from aradus.tenancy.models import Invitation, Membership, User

INVITATION_LIFETIME = timedelta(days=7)


def members() -> QuerySet[Membership]:
    """Memberships have no row-level security, so every query of them starts here."""
    return (
        Membership.objects.filter(organization=current_organization_id())
        .select_related("user")
        .order_by("user__name")
    )


def with_right(right: Right) -> QuerySet[Membership]:
    return members().filter(role__in=[role for role, rights in RIGHTS.items() if right in rights])


def has_company() -> bool:
    return members().count() > 1 or open_invitations().exists()


def set_mail(*, actor: Actor, wanted: bool) -> None:
    members().filter(user=actor.id).update(wants_mail=wanted, notified_until=timezone.now())


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(closed_at=None, expires_at__gt=timezone.now()).order_by("email")


def find_invitation(secret: str) -> Invitation | None:
    return open_invitations().filter(digest=credentials.digest(secret)).select_related("organization").first()


@transaction.atomic
def invite(*, actor: Actor, email: str, role: str) -> str:
    """Returns the invitation's path. An earlier invitation to the same address stops working."""
    actor.require(Right.ADMINISTER)
    email = email.lower()
    if email.endswith(".invalid"):
        raise Refused("That is not a real address.", code="invalid")  # Those are kept for first admins.
    if members().filter(user__email=email).exists():
        raise Conflict(f"{email} is already a member.", code="already_member")
    now, secret = timezone.now(), credentials.new_secret()
    open_invitations().filter(email=email).update(closed_at=now)
    Invitation.objects.create(
        email=email,
        role=role,
        digest=credentials.digest(secret),
        expires_at=now + INVITATION_LIFETIME,
        **actor.signature,
    )
    audit.record(actor, "member.invited", f"invited {email} with the {role} role")
    return reverse("join", args=[secret])


@transaction.atomic
def cancel_invitation(*, actor: Actor, invitation: Invitation) -> None:
    actor.require(Right.ADMINISTER)
    _close(invitation)
    audit.record(actor, "member.uninvited", f"withdrew the invitation to {invitation.email}")


@transaction.atomic
def join(*, invitation: Invitation, user: User) -> Membership:
    """`user` is new and unsaved, or signed in. The admin has seen the link, so it never opens an account."""
    if user.email != invitation.email:
        raise Forbidden(f"This invitation is for {invitation.email}.", code="forbidden")
    _close(invitation)
    user.save()
    membership, _ = Membership.objects.get_or_create(
        organization_id=invitation.organization_id, user=user, defaults={"role": invitation.role}
    )
    audit.record(membership.actor, "member.joined", f"joined with the {membership.role} role")
    return membership


@transaction.atomic
def set_role(*, actor: Actor, membership_id: UUID, role: str) -> None:
    membership = _changeable(actor, membership_id, stays_admin=role == Role.ADMIN)
    members().filter(id=membership.id).update(role=role)
    audit.record(
        actor, "member.changed", f"gave {membership.user.email} the {role} role", before=membership.role
    )
    events.emit("member.changed", user=str(membership.user_id))


@transaction.atomic
def remove(*, actor: Actor, membership_id: UUID) -> None:
    membership = _changeable(actor, membership_id, stays_admin=False)
    membership.delete()
    audit.record(actor, "member.removed", f"removed {membership.user.email}")
    events.emit("member.changed", user=str(membership.user_id))


def _changeable(actor: Actor, membership_id: UUID, *, stays_admin: bool) -> Membership:
    actor.require(Right.ADMINISTER)
    locks.hold("members")
    membership = members().filter(id=membership_id).first()
    if membership is None:
        raise Conflict("That person is no longer a member.", code="not_member")
    if not stays_admin and not members().filter(role=Role.ADMIN).exclude(id=membership_id).exists():
        raise Refused("The organization needs at least one admin.", code="last_admin")
    return membership


def _close(invitation: Invitation) -> None:
    if not open_invitations().filter(id=invitation.id).update(closed_at=timezone.now()):
        raise Conflict("This invitation has been used or withdrawn.", code="invitation_closed")
