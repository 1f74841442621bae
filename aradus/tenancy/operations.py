from django.core.exceptions import ValidationError
from django.db import transaction

from aradus.errors import Refused
from aradus.records import audit
from aradus.signin import accounts
from aradus.tenancy.actors import Actor, Right, Role
from aradus.tenancy.models import Membership, Organization, User


def _validate(row: Organization | User) -> None:
    try:
        row.full_clean(exclude=["password", "created_at"])
    except ValidationError as error:
        raise Refused(" ".join(error.messages), code="invalid") from error


def create_organization(*, slug: str, name: str) -> Organization:
    """With no rules of its own, the new organization follows the default policies."""
    organization = Organization(slug=slug, name=name)
    _validate(organization)
    organization.save()
    return organization


def account(email: str, name: str) -> User:
    """A new one has no password."""
    user = User.objects.filter(email=email.lower()).first()
    if user is None:
        user = User(email=email.lower(), name=name or email)
        user.set_unusable_password()
        _validate(user)
        user.save()
    return user


@transaction.atomic
def add_member(*, actor: Actor, organization: Organization, email: str, name: str, role: str) -> Membership:
    """Someone who is already a member is given the role."""
    actor.require(Right.ADMINISTER)
    user = account(email, name)
    membership, _ = Membership.objects.update_or_create(
        organization=organization, user=user, defaults={"role": role}
    )
    audit.record(actor, "member.added", f"gave {user.email} the {role} role")
    return membership


@transaction.atomic
def require_two_factor(*, actor: Actor, organization: Organization, required: bool) -> None:
    actor.require(Right.ADMINISTER)
    if required and not accounts.has_second_factor(actor.id):
        raise Refused(
            "Turn on your own two-factor sign-in first, in the account menu.", code="no_second_factor"
        )
    Organization.objects.filter(id=organization.id).update(requires_two_factor=required)
    audit.record(actor, "account.policy", f"made two-factor sign-in {'required' if required else 'optional'}")


def first_admin(*, actor: Actor, organization: Organization) -> User:
    admins = organization.memberships.filter(role=Role.ADMIN, user__is_active=True)
    membership = admins.order_by("created_at").first() or add_member(
        actor=actor,
        organization=organization,
        email=f"admin+{organization.slug}@aradus.invalid",
        name="Administrator",
        role=Role.ADMIN,
    )
    return membership.user
