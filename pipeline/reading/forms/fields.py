"""Every field of a trade paper, as findings."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

from pipeline.reading import schemas
from pipeline.reading.evidence import Candidate, Finding, choose
from pipeline.reading.forms import containers, doubting, goods, names, references, route
from pipeline.reading.forms.boxes import Form
from pipeline.reading.forms.dating import SUBJECTS, Dates
from pipeline.reading.forms.figures import Figures
from pipeline.reading.forms.measures import MEASURES, Measuring
from pipeline.reading.invoice import currency
from pipeline.reading.invoice import fields as invoice
from pipeline.reading.invoice.parties import Parties
from pipeline.reading.layout.sheet import Sheet
from pipeline.reading.results import Hints

EXPECTED = {
    "bill_of_lading": "bl_number shipper_name consignee_name vessel_name voyage port_of_loading port_of_discharge"
    " container_numbers gross_weight_kg",
    "air_waybill": "awb_number shipper_name consignee_name origin_airport destination_airport pieces gross_weight_kg",
    "packing_list": "invoice_number shipper_name consignee_name packages gross_weight_kg net_weight_kg",
    "arrival_notice": "document_number issue_date issuer_name eta",
}
"""What such a paper nearly always has. Where none is found, it was more likely missed than left out."""
ALWAYS = "document_number issue_date issuer_name"
FROM_THE_SELLER = ("packing_list", "delivery_note", "customs_invoice", "statement", "certificate_of_analysis")
CHARGES = ("currency", "total", "due_date", "bank_account", "line_items")
NET = re.compile(r"\b(?:net|n\W{0,2}w)|净重|淨重")
LINKS = {"order_numbers": "order", "invoice_numbers": "invoice"}
QUOTED = {"invoice_number": "invoice", "booking_number": "booking_confirmation", "quote_number": "quote"}


def read(sheet: Sheet, hints: Hints, document_type: str) -> dict[str, Finding]:
    paper = Paper(sheet, hints, document_type)
    readers = paper.readers()
    found = {name: readers[name]() for name in schemas.properties_for(document_type) if name in readers}
    expected = set(EXPECTED.get(document_type, ALWAYS).split())
    if "net_weight_kg" in expected and found["gross_weight_kg"].chosen and not paper.may_print_net_weight():
        expected.remove("net_weight_kg")
    doubting.doubt(paper.form, found, expected)
    return found


class Paper:
    def __init__(self, sheet: Sheet, hints: Hints, document_type: str) -> None:
        self.sheet, self.hints, self.type = sheet, hints, document_type
        self.form = Form(sheet)
        self.figures, self.dates = Figures(sheet), Dates(self.form, document_type)
        self.containers = containers.read(self.form)

    def readers(self) -> dict[str, Callable[[], Finding]]:
        form = self.form
        charged = CHARGES if self.type == "arrival_notice" else ()
        return {
            **{name: partial(self._party, name) for name in names.ROLES},
            **{name: partial(route.place, form, name) for name in route.PLACES},
            **{name: partial(self._measure, name) for name in MEASURES},
            **{name: partial(self.dates.read, name) for name in SUBJECTS},
            **{name: partial(references.listed, form, subject) for name, subject in LINKS.items()},
            **{name: partial(references.quoted, form, subject) for name, subject in QUOTED.items()},
            "document_number": partial(references.own_number, form, self.type),
            "issue_date": self.dates.issued,
            "issuer_name": self._issuer,
            "bl_number": lambda: self._bills[0],
            "master_bl_number": lambda: self._bills[1],
            "awb_number": lambda: self._waybills[0],
            "master_awb_number": lambda: self._waybills[1],
            "container_numbers": lambda: self.containers,
            "vessel_name": lambda: self._ship["vessel_name"],
            "voyage": lambda: self._ship["voyage"],
            "flight_number": partial(route.flight, form),
            "line_items": self._goods,
            "duty": lambda: self._duty,
            "currency": lambda: currency.read(self.sheet, [], set()) if self._duty.chosen else Finding(),
            **{name: partial(self._charge, name) for name in charged},
        }

    def may_print_net_weight(self) -> bool:
        """Only a scan can lose a caption."""
        return self.sheet.ocr or any(NET.search(line.folded) for line in self.sheet.ends)

    @cached_property
    def _bills(self) -> tuple[Finding, Finding]:
        return references.house_and_master(self.form, "bill_of_lading", is_own=self.type == "bill_of_lading")

    @cached_property
    def _waybills(self) -> tuple[Finding, Finding]:
        return references.house_and_master(self.form, "air_waybill", is_own=self.type == "air_waybill")

    @cached_property
    def _ship(self) -> dict[str, Finding]:
        return route.vessel_and_voyage(self.form)

    @cached_property
    def _parties(self) -> Parties:
        return Parties(self.sheet, (), self.hints.own_names)

    def _party(self, field: str) -> Finding:
        sides = ("shipper_name", "consignee_name")
        if field not in sides or (found := names.party(self.form, field)).chosen:
            return found if field in sides else names.party(self.form, field)
        guesses: list[Candidate | None] = [None, None]
        if self.type in FROM_THE_SELLER:
            guesses = [self._issuer().chosen, self._parties.buyer_finding.chosen]
        elif self.type in ("bill_of_lading", "air_waybill"):
            guesses = [*names.in_reading_order(self.form), *guesses]
        return names.party(self.form, field, guesses[sides.index(field)])

    def _measure(self, field: str) -> Finding:
        return Measuring(
            self.form, self.figures, field, self.type, len(self.containers.value or ())
        ).finding()

    def _issuer(self) -> Finding:
        if self.type == "letter_of_credit":
            return names.issuing_bank(self.form)
        certifies = schemas.schema_id_for(self.type) == "certificate_v1"
        return names.issuer(
            self.form, self._parties, certifies=certifies, is_seller=self.type in FROM_THE_SELLER
        )

    def _goods(self) -> Finding:
        columns = schemas.properties_for(self.type)["line_items"]["items"]["properties"]
        return goods.Goods(self.figures, columns).finding()

    @cached_property
    def _duty(self) -> Finding:
        return choose(
            box.candidate(number.value, span, caption=2.0 + 1.5 * ("total" in caption.span.folded))
            for caption in self.form.captioned({"duty"})
            for box in self.form.boxes(caption)
            for span, number in self.sheet.numbers[box.lines[0].line.index]
            if span.overlap(box.lines[0]) > 0 and not number.percent
        )

    @cached_property
    def _as_invoice(self) -> dict[str, Finding]:
        return invoice.read(self.sheet, replace(self.hints, document_type="invoice"))

    def _charge(self, field: str) -> Finding:
        """A notice's weights add up as amounts do, so only a sum in some currency is a demand."""
        found = self._as_invoice
        is_demanded = found["total"].value and found["currency"].span
        if field == "due_date" and not found[field].chosen and not self._has_other_dates():
            return Finding()
        return found[field] if is_demanded else Finding()

    def _has_other_dates(self) -> bool:
        """Than those of its issue, the arrival and the like, which an invoice's reader does not know."""
        placed = {
            each.span.text for each in (self.dates.issued(), *map(self.dates.read, SUBJECTS)) if each.span
        }
        return any(each.span.text not in placed for row in self.sheet.dates for each in row)
