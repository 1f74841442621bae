from pipeline.documents.models import Document, Family, FamilyMember
from pipeline.inbox.models import WorkItem
from pipeline.learning.models import Audit, GoldCase, Layout, LayoutKey, Outcome, Pause, Tally
from pipeline.proposals.models import Decision, Proposal
from pipeline.records.models import EvidenceBinding, Materialization
from pipeline.rules.models import Citation
from pipeline.runs.models import Run, StageExecution
from pipeline.search.models import SearchText
from pipeline.tasks.models import Task

__all__ = [
    "Audit",
    "Citation",
    "Decision",
    "Document",
    "EvidenceBinding",
    "Family",
    "FamilyMember",
    "GoldCase",
    "Layout",
    "LayoutKey",
    "Materialization",
    "Outcome",
    "Pause",
    "Proposal",
    "Run",
    "SearchText",
    "StageExecution",
    "Tally",
    "Task",
    "WorkItem",
]
