from aradus.connectors.models import Connection
from aradus.imports.models import Import
from aradus.outbox.models import Dispatch, Event, Heartbeat
from aradus.policies.models import Policy, PolicySnapshot
from aradus.records.models import AuditEvent, BusinessObject
from aradus.runtime.models import Installation
from aradus.signin.models import Throttle
from aradus.tenancy.models import ApiToken, Invitation, Membership, Organization, SignInLink, User
from aradus.webhooks.models import WebhookMessage

__all__ = [
    "ApiToken",
    "AuditEvent",
    "BusinessObject",
    "Connection",
    "Dispatch",
    "Event",
    "Heartbeat",
    "Import",
    "Installation",
    "Invitation",
    "Membership",
    "Organization",
    "Policy",
    "PolicySnapshot",
    "SignInLink",
    "Throttle",
    "User",
    "WebhookMessage",
]
