"""API tokens and sign-in links. Each names its organization, so the tenant is known before the first query."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from aradus.errors import Refused
from aradus.records import audit
from aradus.tenancy.actors import Actor, Right
from aradus.tenancy.context import current_organization_id
from aradus.tenancy.models import CALLS_A_MINUTE, ApiToken, Organization, SignInLink, User

LINK_LIFETIME = timedelta(minutes=15)
SHAPE = re.compile(r"aradus_([0-9a-f]{32})_[0-9a-f]{48}")
MOST_DAYS, MOST_CALLS = 3650, 10_000_000
# One statement finds the token and counts the call. A count may be lost in a crash, so it waits for no disk.
USE_TOKEN = """
UPDATE aradus_apitoken SET used_at = greatest(used_at, now()),
    calls = CASE WHEN used_at >= date_trunc('minute', now()) THEN calls + 1 ELSE 1 END
WHERE digest = %s AND revoked_at IS NULL RETURNING *, set_config('synchronous_commit', 'off', true)
"""


def new_secret() -> str:
    return f"aradus_{str(current_organization_id()).replace('-', '')}_{secrets.token_hex(24)}"


def digest(secret: str) -> str:
    # The secret is random and long, so a fast hash is as safe as a slow one.
    return hashlib.sha256(secret.encode()).hexdigest()


def organization_of(secret: str) -> UUID | None:
    match = SHAPE.fullmatch(secret)
    return UUID(match[1]) if match else None


@transaction.atomic
def create_token(
    *,
    actor: Actor,
    name: str,
    role: str,
    scopes: Sequence[str] = (),
    days: int | None = None,
    calls_a_minute: int = CALLS_A_MINUTE,
) -> str:
    actor.require(Right.ADMINISTER)
    if not (days is None or 1 <= days <= MOST_DAYS) or not 1 <= calls_a_minute <= MOST_CALLS:
        limits = f"A token lasts 1 to {MOST_DAYS} days, and has 1 to {MOST_CALLS} calls a minute."
        raise Refused(limits, code="invalid")
    secret = new_secret()
    ApiToken.objects.create(
        name=name,
        role=role,
        digest=digest(secret),
        scopes=list(scopes),
        expires_at=timezone.now() + timedelta(days) if days else None,
        calls_a_minute=calls_a_minute,
        **actor.signature,
    )
    audit.record(actor, "token.created", f"created the API token “{name}” with the {role} role")
    return secret


@transaction.atomic
def revoke_token(*, actor: Actor, token: ApiToken) -> None:
    actor.require(Right.ADMINISTER)
    if ApiToken.objects.filter(id=token.id, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(actor, "token.revoked", f"revoked the API token “{token.name}”")


def use_token(secret: str) -> ApiToken | None:
    return next(iter(ApiToken.objects.raw(USE_TOKEN, [digest(secret)])), None)


@transaction.atomic
def create_link(*, actor: Actor, user: User, for_support: bool = False) -> str:
    """Returns the link's path."""
    actor.require(Right.ADMINISTER)
    if for_support and not Organization.objects.get(id=str(current_organization_id())).has_support:
        raise Refused(
            "Support has no access now. An admin or `aradus grant_support` gives it.", code="no_support"
        )
    secret, until = new_secret(), timezone.now() + LINK_LIFETIME
    SignInLink.objects.create(user=user, digest=digest(secret), expires_at=until, for_support=for_support)
    audit.record(actor, "link.created", f"made a sign-in link for {user.email}{' as support' * for_support}")
    return reverse("sign_in", args=[secret])


def use_link(secret: str) -> SignInLink | None:
    now = timezone.now()
    link = SignInLink.objects.filter(digest=digest(secret)).select_related("user", "organization")
    return link.get() if link.filter(used_at=None, expires_at__gt=now).update(used_at=now) else None
