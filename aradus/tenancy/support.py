"""Support's access to an organization's console: for a stated time and reason, under support's own name."""

from datetime import timedelta

from django.core.cache import cache
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from aradus.digests import digest
from aradus.errors import Refused
from aradus.records import audit
from aradus.records.models import BY_SUPPORT, AuditEvent
from aradus.tenancy.actors import Actor, ActorType, Right, Role, support_name
from aradus.tenancy.models import Organization, User

SESSION_KEY = "support"
# Neither can approve a bill, or give itself more time, a token or a membership.
ROLES = (Role.VIEWER, Role.REVIEWER)
MOST_HOURS = 7 * 24


@transaction.atomic
def grant(*, actor: Actor, organization: Organization, role: str, hours: int, reason: str) -> None:
    """Takes the place of any earlier grant."""
    actor.require(Right.ADMINISTER)
    if role not in ROLES or not 1 <= hours <= MOST_HOURS or not reason.strip():
        raise Refused(f"Support's access needs a reason, and lasts 1 to {MOST_HOURS} hours.", code="invalid")
    organization.support_role, organization.support_until = role, timezone.now() + timedelta(hours=hours)
    organization.save(update_fields=["support_role", "support_until"])
    audit.record(actor, "support.granted", f"let support in as a {role} for {hours} h: {reason}")


@transaction.atomic
def end(*, actor: Actor, organization: Organization) -> None:
    actor.require(Right.ADMINISTER)
    if not Organization.objects.filter(id=organization.id, support_until__gt=timezone.now()).update(
        support_until=None
    ):
        raise Refused("Support has no access now.", code="no_support")
    audit.record(actor, "support.ended", "ended support's access")


def latest_grant() -> AuditEvent | None:
    return AuditEvent.objects.filter(business_object=None, action="support.granted").order_by("id").last()


def history() -> QuerySet[AuditEvent]:
    """In the console and by command."""
    return AuditEvent.objects.filter(BY_SUPPORT).order_by("-created_at")


def stamp(organization: Organization, user: User) -> str:
    """What a session keeps. It fits one person and one grant, so a later grant revives no old session."""
    return f"{user.id} {organization.id} {organization.support_until}"


def actor_for(organization: Organization, user: User) -> Actor:
    return Actor(ActorType.USER, support_name(user.name), organization.support_role, user.id)


def note_look(actor: Actor, request: HttpRequest, response: HttpResponse) -> None:
    """Once an hour for each address, because some pages ask for themselves every second."""
    is_shown = request.method == "GET" and response.status_code == 200
    is_page = not response.get("Content-Type", "").startswith("image/")
    if is_shown and is_page and cache.add(digest([request.session[SESSION_KEY], request.path]), True, 3600):
        audit.record(actor, "support.looked", f"looked at {request.path}")
