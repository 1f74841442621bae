from aradus.console.navigation import MenuItem, menu
from aradus.console.panels import Panel, panels
from aradus.outbox.events import Subscriber, subscribers
from aradus.policies.types import policy_types
from identity.models import Party
from pipeline.learning import audits, pauses, rereading, sampling, teaching, templates
from pipeline.tasks.kinds import task_kinds

menu.register(
    MenuItem("Accuracy", "monitoring", "admin:pipeline_tally_changelist", "Settings", 46),
    MenuItem("Templates", "dashboard_customize", "admin:pipeline_layout_changelist", "Settings", 45),
)
policy_types.register(templates.POLICY_TYPE, sampling.POLICY_TYPE)
task_kinds.register(audits.TASK_KIND, pauses.TASK_KIND)
subscribers.register(
    Subscriber("Learn the layout", teaching.REVIEWED, teaching.teach),
    Subscriber("Find the documents that wait for a template", teaching.LEARNED, rereading.find_waiting),
    Subscriber("Read a waiting document with its template", rereading.MAY_GAIN, rereading.read_again),
)
panels.register(
    Panel(
        "templates",
        Party,
        "pipeline/learning/_party_templates.html",
        lambda party: {"layouts": party.layouts.select_related("policy")},
    )
)
