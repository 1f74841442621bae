from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Lower, Now
from django.utils import timezone
from uuid_utils.compat import uuid7

from aradus.tenancy.actors import Actor, ActorType, Role
from aradus.tenancy.tables import Attributed, TenantModel

CALLS_A_MINUTE = 60_000


class Organization(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid7, editable=False)
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=200)
    requires_two_factor = models.BooleanField(default=False)
    support_role = models.CharField(choices=Role, default=Role.VIEWER)
    support_until = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(db_default=Now(), editable=False)
    paused_at = models.DateTimeField(null=True, editable=False, help_text="Set during maintenance.")

    def __str__(self) -> str:
        return self.name

    @property
    def has_support(self) -> bool:
        return self.support_until is not None and self.support_until > timezone.now()


class User(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid7, editable=False)
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=200)
    is_active = models.BooleanField(default=True)

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.CheckConstraint(name="email_is_lower_case", condition=models.Q(email=Lower("email")))
        ]

    def get_full_name(self) -> str:
        return self.name

    # The admin asks these of every user. Rights come from a membership's role instead.
    def has_perm(self, permission: str, obj: Any = None) -> bool:
        return False

    def has_module_perms(self, app_label: str) -> bool:
        return False


class Membership(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid7, editable=False)
    organization = models.ForeignKey(Organization, on_delete=models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, on_delete=models.PROTECT, related_name="memberships")
    role = models.CharField(choices=Role)
    wants_mail = models.BooleanField(default=True)
    notified_until = models.DateTimeField(db_default=Now())
    created_at = models.DateTimeField(db_default=Now(), editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="user_is_a_member_once", fields=["organization", "user"]),
        ]

    @property
    def actor(self) -> Actor:
        return Actor(ActorType.USER, self.user.name, self.role, self.user_id)


class ApiToken(Attributed):
    name = models.CharField(max_length=200)
    role = models.CharField(choices=Role)
    digest = models.CharField()
    scopes = ArrayField(models.CharField(), default=list)
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True, blank=True)
    calls_a_minute = models.PositiveIntegerField(default=CALLS_A_MINUTE)
    used_at = models.DateTimeField(null=True)
    calls = models.PositiveIntegerField(default=0, help_text="In the minute in which it was last used.")

    class Meta:
        constraints = [models.UniqueConstraint(name="token_is_unique", fields=["organization", "digest"])]

    @property
    def actor(self) -> Actor:
        return Actor(ActorType.TOKEN, self.name, self.role, self.id)

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class SignInLink(TenantModel):
    user = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    for_support = models.BooleanField(default=False)
    digest = models.CharField()
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="link_is_unique", fields=["organization", "digest"])]


class Invitation(Attributed):
    email = models.EmailField()
    role = models.CharField(choices=Role)
    digest = models.CharField()
    expires_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="invitation_is_unique", fields=["organization", "digest"])
        ]
