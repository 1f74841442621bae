"""The account to pay into and the reference to quote, from the page or its payment QR code."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from pipeline.reading.evidence import Candidate, Finding, choose, found
from pipeline.reading.invoice.blocks import near_bank, role_of
from pipeline.reading.layout.labelled import values_of
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import Label, Sheet
from pipeline.reading.results import Source
from pipeline.reading.values import identifiers, payment_codes

ACCOUNT = re.compile(r"\d(?:\d|[ ./-](?=\d)){5,34}(?![xX*•])")
MASKED = re.compile(r"[xX*•]{3}")
QR_IBAN_BANKS = range(30000, 32000)
"""A Swiss QR bill pays into a second number of the account on the page, from this range of bank codes."""


class ScannedCode(NamedTuple):
    content: payment_codes.PaymentCode
    source: Source

    def candidate(self, value: object) -> Candidate:
        return Candidate(value, None, None, {"in code": 9.0}, self.source)


def scanned_code(sheet: Sheet) -> ScannedCode | None:
    for page in sheet.pages:
        for barcode in page.barcodes:
            if content := payment_codes.parse(barcode.text):
                return ScannedCode(
                    content, Source(page.number, page.fractions(barcode.box), "Payment QR code")
                )
    return None


def account(sheet: Sheet, table: Collection[int], code: ScannedCode | None, *, debited: bool) -> Finding:
    """`debited` says that the issuer collects by direct debit, and so may print the buyer's account."""
    printed = list(_ibans(sheet)) or list(_plain_accounts(sheet, table))
    buyers = {each.value for each in printed if each.span and _is_buyers(sheet, each.span, debited)}
    candidates = [each for each in printed if each.value not in buyers]
    if code:
        return _with_code(candidates, code)
    finding = choose(candidates)
    if not finding.chosen or not finding.span:
        unread = not buyers and any(_is_unread(sheet, label) for label in sheet.labelled("bank_account")[:10])
        return finding.doubt("A bank account seems to be printed, but could not be read.", when=unread)
    finding.signals["proved"] = float("iban" in finding.chosen.evidence)
    finding.dispute(
        "The check digits of this IBAN are wrong.", when="wrong digits" in finding.chosen.evidence
    )
    unplaced = debited and not buyers and not _in_bank_details(sheet, finding.span)
    return finding.doubt(
        "A direct debit is mentioned, so this may be the buyer's own account.", when=unplaced
    )


def reference(sheet: Sheet, code: ScannedCode | None) -> Finding:
    if code and code.content.reference:
        return Finding(code.candidate(code.content.reference), signals={"proved": 1.0})
    for label in sheet.labelled("payment_reference")[:10]:
        for words, _ in values_of(sheet, label) if label.opens else ():
            is_prose = len(words.text) > 50 or len(re.findall(r"[a-z]{4,}", words.text)) > 2
            if re.search(r"\d\d", words.text) and not is_prose:
                spaced = re.fullmatch(r"(?:RF)?[\d ]+", words.text)
                return found(words.text.replace(" ", "") if spaced else words.text, words, label.span)
    return Finding()


def _with_code(candidates: list[Candidate], code: ScannedCode) -> Finding:
    iban = code.content.iban
    same = next((each for each in candidates if each.value == iban), None)
    finding = Finding(same or code.candidate(iban), [] if same else candidates[:3], {"proved": 1.0})
    is_second_number = iban[:2] in ("CH", "LI") and iban[4:9].isdigit() and int(iban[4:9]) in QR_IBAN_BANKS
    differs = not same and not is_second_number and any("iban" in each.evidence for each in candidates)
    return finding.doubt("The QR code names another account than the page does.", when=differs)


def _ibans(sheet: Sheet) -> Iterator[Candidate]:
    for line in sheet.ends:
        for each in identifiers.ibans(line.text):
            span = Span(line, each.start, each.end)
            words = next(sheet.leftward(span), None)
            label = words if words and "iban" in words.folded else None
            if each.valid or label:
                yield Candidate(
                    each.value, span, label, {"iban": 4.0} if each.valid else {"wrong digits": 1.0}
                )


def _plain_accounts(sheet: Sheet, table: Collection[int]) -> Iterator[Candidate]:
    vague = [each for each in sheet.labelled("account")[:10] if near_bank(sheet, each.span)]
    for label in (*sheet.labelled("bank_account")[:10], *vague):
        for words, _ in values_of(sheet, label) if label.span.line.index not in table else ():
            if match := ACCOUNT.match(words.text):
                yield Candidate(
                    match[0].replace(" ", ""), words.part(*match.span()), label.span, {"label": 2.0}
                )
                break


def _is_buyers(sheet: Sheet, span: Span, debited: bool) -> bool:
    """An account called "yours", named in one breath with a direct debit, or in the buyer's block."""
    near = [
        each
        for each in sheet.labels_near(span, 2, 1)
        if abs(each.span.middle - span.middle) < 3.2 * span.size
    ]
    said = {concept for each in near for concept in each.concepts}
    if "buyer_account" in said and not (sheet.in_footer(span) or "transfer" in said):
        return True
    if debited and "direct_debit" in said and not _in_bank_details(sheet, span):
        return True
    return sheet.depth(span) < 0.4 and role_of(sheet, span.phrase).name == "buyer"


def _in_bank_details(sheet: Sheet, span: Span) -> bool:
    return sheet.in_footer(span) or role_of(sheet, span.phrase).name in ("seller", "payee")


def _is_unread(sheet: Sheet, label: Label) -> bool:
    texts = (words.text for words, _ in values_of(sheet, label))
    return any(sum(map(str.isdigit, text)) > 7 and not MASKED.search(text) for text in texts)
