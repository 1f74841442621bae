"""Who is acting, and what their role lets them do."""

import os
from dataclasses import dataclass
from enum import Enum
from typing import TypedDict
from uuid import UUID

from django.db import models
from django.http import HttpRequest

from aradus.errors import Forbidden


class Role(models.TextChoices):
    ADMIN = "admin"
    REVIEWER = "reviewer"
    APPROVER = "approver"
    VIEWER = "viewer"


class Right(Enum):
    """Every member may look. Each value completes the sentence "You may not …"."""

    UPLOAD = "add documents"
    REVIEW = "review documents"
    APPROVE = "approve bills"
    ADMINISTER = "change the organization's settings"


RIGHTS: dict[str, set[Right]] = {
    Role.ADMIN: set(Right),
    Role.REVIEWER: {Right.UPLOAD, Right.REVIEW},
    Role.APPROVER: {Right.UPLOAD, Right.APPROVE},
    Role.VIEWER: set(),
}


class ActorType(models.TextChoices):
    USER = "user"
    TOKEN = "token"
    POLICY = "policy"
    PROCESS = "process"
    IMPORT = "import"


class Signature(TypedDict):
    actor_type: str
    actor_id: UUID | None
    actor_name: str


@dataclass(frozen=True)
class Actor:
    type: ActorType
    name: str
    role: str
    id: UUID | None = None

    @staticmethod
    def from_request(request: HttpRequest) -> "Actor":
        return request.actor  # type: ignore[attr-defined]

    @property
    def signature(self) -> Signature:
        """The columns of an `Attributed` row."""
        return Signature(actor_type=self.type, actor_id=self.id, actor_name=self.name)

    def may(self, right: Right) -> bool:
        return right in RIGHTS[self.role]

    def require(self, right: Right) -> None:
        if not self.may(right):
            raise Forbidden(f"With the {self.role} role you may not {right.value}.", code="forbidden")


def support_name(person: str) -> str:
    return f"Support ({person})" if person else "Support"


POLICY = Actor(ActorType.POLICY, "Policy", Role.ADMIN)
WORKER = Actor(ActorType.PROCESS, "Aradus", Role.ADMIN)
SUPPORT = Actor(ActorType.PROCESS, support_name(os.environ.get("ARADUS_OPERATOR", "")), Role.ADMIN)
