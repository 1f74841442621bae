"""The form field for an option that names a person. Its value is a user's id, as a string."""

from typing import Any

from django import forms

from aradus.tenancy import members as tenancy


def members() -> list[tuple[str, str]]:
    ours = tenancy.members()
    return [(str(each.user_id), each.user.name) for each in ours.order_by("user__name")]


class MemberField(forms.ChoiceField):
    def __init__(self, *, nobody: str = "Nobody", **options: Any) -> None:
        options = {"required": False, "initial": "", **options}
        super().__init__(choices=lambda: [("", nobody), *members()], **options)
