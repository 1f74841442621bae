from django.conf import settings

from aradus import notices
from aradus.console.home import FirstStep, first_steps
from aradus.console.navigation import MenuItem, menu
from aradus.outbox.clock import Recurring, recurring
from aradus.outbox.events import Subscriber, subscribers
from aradus.outbox.models import Queue
from aradus.signin import accounts  # noqa: F401
from aradus.tenancy import members
from aradus.tenancy.actors import Right
from aradus.upkeep import checks
from aradus.upkeep.gauges import GAUGES
from aradus.upkeep.kinds import gauges, invariants
from aradus.webhooks import registrations as webhooks  # noqa: F401

first_steps.register(
    FirstStep("Invite a colleague", "admin:aradus_membership_changelist", members.has_company, 40)
)
subscribers.register(Subscriber("Mail notices", notices.TOPIC, notices.send_all, queue=Queue.OUTSIDE))
if settings.SENDS_MAIL:
    recurring.register(Recurring(notices.TOPIC, notices.EVERY))
menu.register(
    MenuItem("Home", "home", "home", position=5),
    MenuItem("Import", "upload_file", "admin:new_import", "Records", 70, Right.REVIEW),
    MenuItem("Policies", "rule", "policies", "Settings", 10, Right.ADMINISTER),
    MenuItem("Connections", "cable", "connections", "Settings", 60, Right.ADMINISTER),
    MenuItem("Members", "group", "admin:aradus_membership_changelist", "Settings", 80, Right.ADMINISTER),
    MenuItem(
        "Background jobs", "manufacturing", "admin:aradus_dispatch_changelist", "Settings", 90, Right.REVIEW
    ),
)
invariants.register(*checks.ORGANIZATION)
gauges.register(*GAUGES)
