"""API tokens and sign-in links. Each names its organization, so the tenant is known before the first query."""

import hashlib
import re
import secrets
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from aradus.records import audit
from aradus.tenancy.actors import Actor, ActorType, Right
from aradus.tenancy.context import current_organization_id
from aradus.tenancy.models import ApiToken, SignInLink, User

LINK_LIFETIME = timedelta(minutes=15)
SHAPE = re.compile(r"aradus_([0-9a-f]{32})_[0-9a-f]{48}")


def new_secret() -> str:
    return f"aradus_{str(current_organization_id()).replace('-', '')}_{secrets.token_hex(24)}"


def digest(secret: str) -> str:
    # The secret is random and long, so a fast hash is as safe as a slow one.
    return hashlib.sha256(secret.encode()).hexdigest()


def organization_of(secret: str) -> UUID | None:
    match = SHAPE.fullmatch(secret)
    return UUID(match[1]) if match else None


@transaction.atomic
def create_token(*, actor: Actor, name: str, role: str) -> str:
    actor.require(Right.ADMINISTER)
    secret = new_secret()
    ApiToken.objects.create(name=name, role=role, digest=digest(secret), **actor.signature)
    audit.record(actor, "token.created", f"created the API token “{name}” with the {role} role")
    return secret


@transaction.atomic
def revoke_token(*, actor: Actor, token: ApiToken) -> None:
    actor.require(Right.ADMINISTER)
    if ApiToken.objects.filter(id=token.id, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(actor, "token.revoked", f"revoked the API token “{token.name}”")


def token_actor(secret: str) -> Actor | None:
    token = ApiToken.objects.filter(digest=digest(secret), revoked_at=None).first()
    return token and Actor(ActorType.TOKEN, token.name, token.role, token.id)


@transaction.atomic
def create_link(*, actor: Actor, user: User) -> str:
    """Returns the link's path."""
    actor.require(Right.ADMINISTER)
    secret = new_secret()
    SignInLink.objects.create(user=user, digest=digest(secret), expires_at=timezone.now() + LINK_LIFETIME)
    audit.record(actor, "link.created", f"made a sign-in link for {user.email}")
    return reverse("sign_in", args=[secret])


def use_link(secret: str) -> User | None:
    now = timezone.now()
    link = SignInLink.objects.filter(digest=digest(secret))
    return link.get().user if link.filter(used_at=None, expires_at__gt=now).update(used_at=now) else None
