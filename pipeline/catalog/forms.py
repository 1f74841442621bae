from typing import Any

from django import forms

from pipeline.reading.values.folding import squeeze

MOST_WORDINGS = 30
KINDS = {
    "code": "A reference with digits, like PRJ-204",
    "text": "One line of text",
    "date": "A date",
    "amount": "An amount of money",
    "number": "A number",
}


class Wordings(forms.CharField):
    """A list, typed one entry a line."""

    widget = forms.Textarea(attrs={"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = super().clean(self.prepare_value(value)).splitlines()
        wordings = list(dict.fromkeys(" ".join(line.split()) for line in lines if line.strip()))
        if len(wordings) > MOST_WORDINGS:
            raise forms.ValidationError(f"Give at most {MOST_WORDINGS}.")
        for each in wordings:
            if not 2 <= len(squeeze(each)) <= 80:
                raise forms.ValidationError(f"“{each[:80]}” must have from 2 to 80 letters.")
        return wordings


class TypeForm(forms.Form):
    label = forms.CharField(label="Name", max_length=60)
    titles = Wordings(
        label="Titles that it is printed under", help_text="One a line, in each language that you receive."
    )


class FieldForm(forms.Form):
    title = forms.CharField(label="Name", max_length=60)
    kind = forms.ChoiceField(label="What it holds", choices=list(KINDS.items()))
    labels = Wordings(
        label="Labels printed beside or above it",
        help_text="One a line. Case, accents, spaces and punctuation do not matter.",
    )
    unlabelled = forms.ChoiceField(
        label="When none of them is found",
        choices=[("ask", "Ask a reviewer"), ("absent", "Take it as not printed")],
        help_text="Stop asking only when these are all the ways in which it is printed.",
        required=False,
    )


class NoOptions(forms.Form):
    """The catalog is kept as policy rules for their versions and snapshots, and has its own forms."""
