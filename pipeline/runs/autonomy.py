from django import forms


class AutonomyForm(forms.Form):
    accept_fields = forms.BooleanField(
        label="Accept fields that the reader is sure of", initial=True, required=False
    )
    write_records = forms.BooleanField(
        label="Record a document as soon as nothing is left to ask", initial=True, required=False
    )
