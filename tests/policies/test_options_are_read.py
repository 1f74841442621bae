"""An option that no code reads would be a switch wired to nothing."""

import ast
from functools import cache
from pathlib import Path

from django import forms

from aradus.policies.types import PolicyType, policy_types

ROOT = Path(__file__).parents[2]
PACKAGES = ("aradus", "identity", "intake", "pipeline", "commercial", "logistics", "settlement", "erp")


@cache
def looked_up():
    """Every `something["name"]` that the source evaluates, outside forms and the reader, which knows no policy."""
    names = set()
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        if path.is_relative_to(ROOT / "pipeline/reading") or "migrations" in path.parts:
            continue
        for statement in ast.parse(path.read_text("utf-8")).body:
            if not (isinstance(statement, ast.ClassDef) and statement.name.endswith("Form")):
                names.update(
                    node.slice.value
                    for node in ast.walk(statement)
                    if isinstance(node, ast.Subscript)
                    and isinstance(node.ctx, ast.Load)
                    and isinstance(node.slice, ast.Constant)
                )
    return names


def unread(kinds):
    return [f"{kind.name}.{name}" for kind in kinds for name in kind.defaults if name not in looked_up()]


def test_every_option_is_read_by_some_code():
    assert unread(policy_types) == []


def test_an_option_that_no_code_reads_is_found():
    class Idle(forms.Form):
        accept_fields = forms.BooleanField()
        brew_coffee = forms.BooleanField()

    assert unread([PolicyType("idle", "Idle", Idle)]) == ["idle.brew_coffee"]
