from aradus.policies.conditions import conditions
from aradus.policies.types import policy_types
from pipeline.rules import checks, forms
from pipeline.rules.conditions import CONDITIONS
from pipeline.runs.autonomy import AUTONOMY
from pipeline.tasks.kinds import task_kinds

conditions.register(*CONDITIONS)
policy_types.register(AUTONOMY, *forms.TYPES)
task_kinds.register(checks.CHECK)
