"""A template as a form: for each field how it is read, for each heading what it holds."""

from dataclasses import replace
from typing import Any

from django import forms

from aradus.templatetags.console import words
from pipeline.reading import schemas
from pipeline.reading.memory import column_maps, tables
from pipeline.reading.memory.learning import CHOICES
from pipeline.reading.memory.slots import LABEL_WORDS, skeleton, tokens_of
from pipeline.reading.memory.template import ACCOUNT, TAX_ID, Anchor, Rule, Template
from pipeline.reading.values.folding import fold, squeeze
from pipeline.review import entry

WAYS = {
    "reader": "Left to the reader",
    "absent": "Not printed",
    "beside": "After the label",
    "below": "Under the label",
    "place": "At a fixed place",
    "usual": "Usually",
}
ORDERS = {"": "Not known yet", "day": "Day first", "month": "Month first"}
MARKS = {"": "Not known yet", ".": "Point: 1,234.50", ",": "Comma: 1.234,50"}
ROLES = {role: words(role) for role in tables.ROLES} | {
    "sku": "Article number",
    "position": "Row number",
    tables.IGNORED: "Ignored",
}


def shown(rule: Rule | None) -> tuple[str, str]:
    """The way, and its labels or its value."""
    if rule is None or rule.absent:
        return "absent" if rule else "reader", ""
    if not rule.anchors:
        return "usual", entry.as_text(rule.usual)
    way = rule.anchors[0].way
    labels = "; ".join(dict.fromkeys(each.label for each in rule.anchors))
    return (way, "") if way == "place" else ("below" if way == "below" else "beside", labels)


class TemplateForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    order = forms.ChoiceField(label="Dates", choices=ORDERS.items(), required=False)
    mark = forms.ChoiceField(label="Decimals", choices=MARKS.items(), required=False)
    new_heading = forms.CharField(label="Another heading", required=False, max_length=100)

    def __init__(self, template: Template, data: Any = None) -> None:
        order = {None: "", True: "day", False: "month"}[template.day_first]
        initial = {"version": template.version, "order": order, "mark": template.decimal_mark or ""}
        super().__init__(data, initial=initial)
        self.template = template
        properties = schemas.properties_for(template.document_type)
        self.schemas = {
            name: each
            for name, each in properties.items()
            if each["x-kind"] not in ("table", "number", "codes") and name != "document_type"
        }
        for name, schema in self.schemas.items():
            way, text = shown(template.rules.get(name))
            fixed = name in (*template.issuer_names, TAX_ID)
            choices = [
                (each, WAYS[each]) for each in WAYS if each == way or (not fixed and self._allows(name, each))
            ]
            self.fields[f"{name}.way"] = forms.ChoiceField(
                label=schema["title"], choices=choices, initial=way
            )
            self.fields[f"{name}.text"] = forms.CharField(
                initial=text, required=False, max_length=2000, disabled=name == TAX_ID
            )
            self.fields[f"{name}.text"].widget.attrs["aria-label"] = f"{schema['title']}: label or value"
        roles = ROLES | {
            name: rule["title"] for name, rule in column_maps.roles(template.document_type).items()
        }
        self.fields["new_role"] = forms.ChoiceField(
            label="What it holds", choices=roles.items(), required=False
        )
        for heading, role in template.columns.items():
            self.fields[f"column.{heading}"] = forms.ChoiceField(
                label=heading, choices=roles.items(), initial=role
            )

    def _allows(self, name: str, way: str) -> bool:
        """An amount, a date or a bank account is always read from the page."""
        kind = self.schemas[name]["x-kind"]
        if way == "usual":
            return name != ACCOUNT and kind in (*CHOICES, "name", "text")
        return way != "place" and (kind not in CHOICES or way in ("reader", "absent"))

    def rules(self) -> list[tuple[Any, Any]]:
        return [(self[f"{name}.way"], self[f"{name}.text"]) for name in self.schemas]

    def columns(self) -> list[Any]:
        return [self[f"column.{heading}"] for heading in self.template.columns]

    def clean(self) -> dict[str, Any]:
        data, rules = self.cleaned_data, dict(self.template.rules)
        if self.errors:
            return data
        for name in self.schemas:
            way, text = data[f"{name}.way"], data[f"{name}.text"]
            if way == "reader":
                rules.pop(name, None)
            elif (way, text) != shown(rules.get(name)) and way != "place":
                try:
                    rules[name] = self._rule(name, way, text)
                except ValueError as error:
                    self.add_error(f"{name}.text", str(error))
        columns = {heading: data[f"column.{heading}"] for heading in self.template.columns}
        if heading := skeleton(data["new_heading"]):
            columns[heading] = data["new_role"] or tables.IGNORED
        self.edited = replace(
            self.template,
            rules=rules,
            columns=columns,
            day_first={"day": True, "month": False}.get(data["order"]),
            decimal_mark=data["mark"] or None,
            version=data["version"],
        )
        return data

    def _rule(self, name: str, way: str, text: str) -> Rule:
        before = self.template.rules.get(name, Rule())
        if way == "absent":
            return Rule()
        if way == "usual":
            value = entry.clean(name, self.schemas[name], text, current=None, currency="", by_hand=True)
            if value is None:
                raise ValueError("Enter the value.")
            # The issuer is still recognised by what is printed, whatever it is called here.
            return replace(
                before,
                usual=value,
                anchors=[],
                phrase=before.phrase if name in self.template.issuer_names else squeeze(text),
            )
        labels = [
            " ".join(tokens_of(fold(each))[-LABEL_WORDS:]) for each in text.split(";") if skeleton(each)
        ]
        if not labels:
            raise ValueError("Enter the label as it is printed.")
        ways = ("below",) if way == "below" else ("after", "right")
        return Rule([Anchor(each, label) for label in labels for each in ways], summed=before.summed)
