from aradus.upkeep.kinds import gauges, invariants, projections
from pipeline.retention import registrations as retention  # noqa: F401
from pipeline.upkeep import checks, rebuilding
from pipeline.upkeep.gauges import GAUGES

gauges.register(*GAUGES)
invariants.register(*checks.INVARIANTS)
projections.register(*rebuilding.PROJECTIONS)
