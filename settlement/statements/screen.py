"""The console's page. The form stays in place with its file, so that it can be checked again or exported."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from aradus import money
from aradus.console.pages import page
from aradus.errors import Refused
from aradus.exports import files
from aradus.imports.forms import OptionsForm
from identity.models import Party
from settlement.statements import checking
from settlement.statements.forms import StatementForm, suppliers, table_of
from settlement.statements.matching import Finding, Status

HEADERS = ("Result", "Row", "Number", "Date", "Their amount", "Our amount", "Our balance", "Remark")


def show(request: HttpRequest) -> HttpResponseBase:
    if request.method != "POST":
        blank = StatementForm(initial={"party": request.GET.get("party")})
        return page(request, "statements/check.html", "Check a statement", about=blank)
    about, form = StatementForm(request.POST), OptionsForm(request.POST)
    try:
        if not about.is_valid():
            faults = (f"{about[name].label}: {errors[0]}" for name, errors in about.errors.items())
            raise Refused(" ".join(faults), code="invalid")
        table = table_of(request.FILES.get("file"), request.POST.get("text", ""), form.options())
        form.fit_to(table)
        result = checking.check(table, **about.cleaned_data)
    except Refused as refusal:
        return render(request, "statements/_result.html", {"form": form, "refusal": refusal})
    findings = sorted(result.findings, key=lambda each: list(Status).index(each.status))
    if (suffix := request.POST.get("export", "")) in files.WRITERS:
        title = f"statement {about.cleaned_data['party']}"
        return files.download(title, suffix, HEADERS, _exported(findings, result))
    context = {"form": form, "result": result, "rows": [(each, _cells(each)) for each in findings]}
    return render(request, "statements/_result.html", context | {"headers": HEADERS})


def _cells(finding: Finding) -> dict[str, Any]:
    status, theirs, ours, remark = finding
    first = theirs or ours
    assert first is not None
    stated = theirs and (theirs.outstanding if theirs.amount is None else theirs.amount)
    currency = (theirs and theirs.currency) or (ours and ours.currency) or ""
    return {
        "status": status.label,
        "row": theirs and theirs.row,
        "number": first.number,
        "day": first.day,
        "stated": None if stated is None else money.display(stated, currency),
        "amount": ours and money.display(ours.amount, ours.currency),
        "balance": money.display(ours.balance, ours.currency) if ours and not ours.is_payment else None,
        "remark": remark,
    }


def _exported(findings: list[Finding], result: checking.Result) -> Iterator[list[Any]]:
    for row, cause in result.problems:
        yield ["Not read", row, *[None] * 5, cause]
    for finding in findings:
        yield list(_cells(finding).values())


def offer(party: Party) -> dict[str, Any]:
    """For the link on a supplier's page."""
    return {"party": party if suppliers().filter(id=party.id).exists() else None}
