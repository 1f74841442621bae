"""The tax numbers on a document, and whose each is."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from pipeline.reading.evidence import Candidate, Finding, choose
from pipeline.reading.invoice.blocks import PARTIES, role_of
from pipeline.reading.invoice.parties import Parties
from pipeline.reading.invoice.party import Party
from pipeline.reading.layout.labelled import label_above, label_before, values_of
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import Label, Sheet
from pipeline.reading.values import identifiers

CONCEPTS = ("tax_id", "buyer_tax_id", "seller_tax_id", "tax_word")
NUMBER = re.compile(r"(?:[A-Z]{1,4}[ -]?)?\d(?:[A-Z\d]|[./-](?=[A-Z\d])| (?=\d{2,4}\b)| (?=RT ?\d)){6,22}")
NOT_TAX_IDS = frozenset(
    {
        "invoice_number",
        "document_number",
        "order_number",
        "account_number",
        "other_number",
        "payment_reference",
    }
)


class TaxId(NamedTuple):
    value: str
    span: Span
    label: Label | None
    valid: bool | None
    """None for a form whose check digits are not known."""


def read(
    sheet: Sheet, parties: Parties, table: Collection[int], own: Collection[str], number: str | None
) -> dict[str, Finding]:
    """`number` is the document's own, which may look like a tax number by chance."""
    printed = [each for each in _printed(sheet, table) if each.span.text != number]
    sides = {id(each): _side(sheet, parties, each, own) for each in printed}
    findings, taken = {}, None
    for name, sign in (("vendor_tax_id", 1), ("buyer_tax_id", -1)):
        candidates = [
            Candidate(
                each.value,
                each.span,
                each.label and each.label.span,
                {"side": side, "form": 1.5 * (each.valid is not None)},
            )
            for each in printed
            if (side := sign * sum(sides[id(other)] for other in printed if other.value == each.value)) > 0
            and each.value != taken
        ]
        findings[name] = finding = choose(candidates)
        taken = finding.value
        if finding.chosen and parties.vendor_finding.margin < 1 and finding.chosen.evidence["side"] < 5:
            finding.doubt("It is not clear which party is the issuer, and so whose tax number this is.")
        if chosen := next((each for each in printed if each.span is finding.span), None):
            finding.signals["proved"] = float(bool(chosen.valid))
            finding.dispute("The check digits of this tax number are wrong.", when=chosen.valid is False)
            rivals = [
                each
                for each in finding.rivals
                if each.evidence["form"] and not identifiers.same_tax_id(each.value, chosen.value)
            ]
            finding.doubt(
                "Several tax numbers are printed, and nothing says whose this is.",
                when=rivals and finding.margin < 1,
            )
    return findings


def _printed(sheet: Sheet, table: Collection[int]) -> Iterator[TaxId]:
    seen: list[Span] = []
    lines = [line for line in sheet.ends if line.index not in table]
    for line in lines:
        for each in identifiers.vat_numbers(line.text):
            span = Span(line, each.start, each.end)
            labels = label_before(sheet, span)[1][::-1] or label_above(sheet, span)
            label = next((label for label in labels[:2] if label.concepts & set(CONCEPTS)), None)
            # Japan's, which start with T, stand under a plain "Registration No.".
            is_something_else = labels and labels[0].concepts & NOT_TAX_IDS and each.value[0] != "T"
            if label or (each.valid and not is_something_else):
                seen.append(span)
                yield TaxId(each.value, span, label, each.valid)
    for concept in CONCEPTS:
        for label in sheet.labelled(concept)[:12]:
            for words, way in values_of(sheet, label):
                match = NUMBER.match(words.text)
                if (
                    not match
                    or (concept == "tax_word" and way != "inline")
                    or re.search(r"[.,]\d\d$", match[0])
                ):
                    continue
                span = words.part(*match.span())
                if (
                    not any(each.line is span.line and each.overlap(span) > 0 for each in seen)
                    and span.after[:1] != ","
                ):
                    seen.append(span)
                    yield TaxId(identifiers.compact(span.text), span, label, None)
                break


def _side(sheet: Sheet, parties: Parties, tax_id: TaxId, own: Collection[str]) -> float:
    """Above zero for the issuer's, below for the buyer's."""
    concepts = tax_id.label.concepts if tax_id.label else frozenset()
    if concepts & {"buyer_tax_id", "seller_tax_id"}:
        return -5.0 if "buyer_tax_id" in concepts else 5.0
    if any(identifiers.same_tax_id(tax_id.value, each) for each in own):
        return 6.0 if parties.vendor and "own" in parties.vendor.traits else -6.0
    anchor = tax_id.label.span.phrase if tax_id.label else tax_id.span.phrase
    for words in (anchor, *islice(sheet.upward(anchor, ems=3.6), 9)):
        for party, side in ((parties.vendor, 3.0), (parties.buyer, -3.0)):
            if party and any(words.holds(each.span) for each in (*party.namings, *party.aliases)):
                return side
    if (role := role_of(sheet, anchor).name) in PARTIES:
        return 3.0 if role == "seller" else -3.0
    if sheet.in_footer(anchor):
        return 2.5
    return -1.0 if _is_near(parties.buyer, anchor) and not _is_near(parties.vendor, anchor) else 1.0


def _is_near(party: Party | None, span: Span) -> bool:
    """A few lines under one of its names, on the same side of the page."""
    return any(
        0 <= span.line.index - each.span.line.index < 7
        and abs(each.span.x0 - span.x0) < span.line.page.width / 2.5
        for each in (party.namings if party else ())
    )
