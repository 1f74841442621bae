"""How a document is to be settled: its terms, the way of payment and the account to pay into."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from typing import NamedTuple

from pipeline.reading import vocabulary
from pipeline.reading.evidence import Candidate, Finding, choose, found
from pipeline.reading.invoice.namings import role_of
from pipeline.reading.layout.labelled import values_of
from pipeline.reading.layout.lines import Span
from pipeline.reading.layout.sheet import Label, Sheet
from pipeline.reading.results import Source
from pipeline.reading.values import identifiers, payment_codes

ACCOUNT = re.compile(r"\d(?:\d|[ ./-](?=\d)){5,34}")
MASKED = re.compile(r"[xX*•]{3}")
DENIAL = re.compile(r"\W*(?:\(y/n\)|basis|applicable|\W)*(?:no|n|nein|non|n/?a|not)\b")
WAYS = ("direct_debit", "card", "paid", "transfer")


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


def terms(sheet: Sheet, table: Collection[int]) -> Finding:
    for label in sheet.labelled("terms")[:10]:
        for words, _ in values_of(sheet, label) if label.opens and label.span.line.index not in table else ():
            inner = sheet.labels_within(words)
            is_label = (
                inner
                and inner[0].span.start == words.start
                and inner[0].closes
                and not inner[0].concepts & set(WAYS)
            )
            is_date = any(each.span.start == words.start for each in sheet.dates[words.line.index])
            if not is_label and not is_date and (label.closes or ":" in label.span.after[:3]):
                return found(words.text, words, label.span)
    units = vocabulary.lexicon("units")
    for label in (*sheet.labelled("payment_word")[:10], *sheet.labelled("due_date")[:10]):
        phrase = label.span.phrase
        counted = re.findall(r"\b\d{1,3} ([a-z]+)", phrase.folded)
        if len(phrase.text) < 130 and any("days" in units.concepts_of(word) for word in counted):
            return found(phrase.text, phrase)
    return Finding()


def reverse_charge(sheet: Sheet, tax: Decimal | None) -> Finding:
    for label in sheet.labelled("reverse_charge")[:5]:
        answer = next(sheet.rightward(label.span), None)
        if not tax and not (answer and DENIAL.match(answer.folded)):
            return found(True, label.span)
    return Finding()


def settlement(sheet: Sheet, kind: str, nothing_due: bool, has_account: bool) -> Finding:
    candidates = [
        Candidate(way, label.span, None, {"said": _strength(sheet, way, label)})
        for way in WAYS
        for label in sheet.labelled(way)[:10]
        if label.whole
    ]
    candidates += [
        Candidate("paid", label.span, None, {"stamp": 5.0})
        for label in sheet.labelled("paid_stamp")[:10]
        if label.span.text == label.span.phrase.text
        and not any(sheet.numbers[label.span.line.index])
        and label.span.text.isupper()
    ]
    if nothing_due or kind == "receipt":
        candidates.append(Candidate("paid", None, None, {"nothing due": 6.0}))
    if has_account:
        candidates.append(Candidate("transfer", None, None, {"account": 2.0}))
    finding = choose(candidates, least=1.8)
    unpaid = any(each.value == "transfer" and each.score > 2 for each in finding.rivals)
    return finding.doubt(
        "The document names several ways to pay.",
        when=finding.value != "transfer" and unpaid and finding.margin < 0.5,
    )


def _strength(sheet: Sheet, way: str, label: Label) -> float:
    """A way of payment that answers a label is a statement; one in passing may be a mere offer."""
    for method in (*sheet.labelled("payment_method")[:5], *sheet.labelled("terms")[:5]):
        if any(words.phrase.holds(label.span) for words, _ in values_of(sheet, method)):
            return 4.0 if way == "transfer" else 4.0 - 0.1
    conditional = re.search(
        r"\b(?:if|when|once|until|unless|be|wenn|falls|sofern|si|se|indien|accept\w*|can|may)\b",
        label.span.before,
    )
    if way == "card":
        return (
            3.0
            if re.search(r"charged|ending|belastet|eingezogen|[x*•]{3}", label.span.phrase.folded)
            else 1.0
        )
    return (
        1.0
        if conditional and way != "transfer" and "will be" not in label.span.before
        else {"direct_debit": 2.9, "paid": 3.2, "transfer": 2.2}[way]
    )


def bank_account(sheet: Sheet, table: Collection[int], code: ScannedCode | None) -> Finding:
    candidates = list(_ibans(sheet)) or list(_plain_accounts(sheet, table))
    for each in candidates:
        assert each.span
        each.evidence["debited"] = -9.0 * _is_buyers(sheet, each.span)
    debited = {each.value for each in candidates if each.evidence["debited"]}
    candidates = [each for each in candidates if each.value not in debited]
    if code:
        for each in candidates:
            each.evidence["in code"] = 10.0 * (each.value == code.content.iban)
    finding = choose(candidates + ([code.candidate(code.content.iban)] if code else []))
    if not (chosen := finding.chosen):
        unread = any(_unread(sheet, label) for label in sheet.labelled("bank_account")[:10]) and not debited
        return finding.doubt("A bank account seems to be printed, but could not be read.", when=unread)
    finding.signals["proved"] = float(identifiers.is_iban(chosen.value))
    finding.doubt("The check digits of this IBAN are wrong.", when="wrong digits" in chosen.evidence)
    is_swiss = chosen.value[:2] in ("CH", "LI")
    finding.doubt(
        "The QR code names another account than the page does.",
        when=chosen.source and candidates and not is_swiss,
    )
    unplaced = (
        chosen.span
        and sheet.labelled("direct_debit")
        and not _in_bank_details(sheet, chosen.span)
        and not code
    )
    return finding.doubt(
        "A direct debit is mentioned, so this may be the buyer's own account.", when=unplaced
    )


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
    labels = sheet.labelled("bank_account")[:10] + [
        each for each in sheet.labelled("account")[:10] if near_bank(sheet, each.span)
    ]
    for label in labels:
        for words, _ in values_of(sheet, label) if label.span.line.index not in table else ():
            if match := ACCOUNT.match(words.text):
                yield Candidate(
                    match[0].replace(" ", ""), words.part(*match.span()), label.span, {"label": 2.0}
                )
                break


def near_bank(sheet: Sheet, span: Span) -> bool:
    """Tells a bank account's number from the customer's account with the issuer."""
    index = span.line.index
    return any("bank" in each.concepts for row in sheet.labels[max(index - 4, 0) : index + 4] for each in row)


def _is_buyers(sheet: Sheet, span: Span) -> bool:
    """An account named in the same breath as a direct debit, or in the buyer's block, is the buyer's."""
    index = span.line.index
    near = [
        each
        for row in sheet.labels[max(index - 2, 0) : index + 2]
        for each in row
        if abs(each.span.middle - span.middle) < 3.2 * span.size
    ]
    if any("buyer_account" in each.concepts for each in near):
        return True
    if any("direct_debit" in each.concepts for each in near) and not _in_bank_details(sheet, span):
        return True
    return role_of(sheet, span.phrase)[0] == "buyer" and sheet.depth(span) < 0.4


def _in_bank_details(sheet: Sheet, span: Span) -> bool:
    return sheet.in_footer(span) or role_of(sheet, span.phrase)[0] in (
        "seller",
        "payee",
    )


def _unread(sheet: Sheet, label: Label) -> bool:
    return any(
        len(re.findall(r"\d", words.text)) > 7 and not MASKED.search(words.text)
        for words, _ in values_of(sheet, label)
    )


def payment_reference(sheet: Sheet, code: ScannedCode | None) -> Finding:
    if code and code.content.reference:
        reference = code.content.reference
        return Finding(code.candidate(reference[:200]), signals={"proved": 1.0})
    for label in sheet.labelled("payment_reference")[:10]:
        for words, _ in values_of(sheet, label) if label.opens else ():
            if (
                re.search(r"\d\d", words.text)
                and len(words.text) < 50
                and len(re.findall(r"[a-z]{4,}", words.text)) < 3
            ):
                spaced = re.fullmatch(r"(?:RF)?[\d ]+", words.text)
                return found(words.text.replace(" ", "") if spaced else words.text, words, label.span)
    return Finding()
