from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

from aradus import money
from aradus.errors import Refused
from aradus.tenancy.actors import Actor
from commercial.models import Order
from erp import books, comparing, queries
from erp.books import Document, Kind, Line
from erp.mapping import Maps
from erp.models import Link
from identity.models import Product
from intake import files
from pipeline.inbox.models import WorkItem
from settlement.models import Bill


class Side(ABC):
    record: Bill | Order

    def __init__(self, link: Link) -> None:
        self.link, self.company, self.erp = link, link.company, link.integration
        self.new_products: dict[Product, None] = {}
        """Those that the lines name and that are yet to be added to the ERP."""

    @abstractmethod
    def stop(self) -> str:
        """Why it should not stand in the ERP, as the end of “It is …”."""

    @abstractmethod
    def is_ready(self) -> bool: ...

    @abstractmethod
    def details(self) -> dict[str, Any]: ...

    @abstractmethod
    def lines(self) -> Iterator[Line]: ...

    @abstractmethod
    def item(self) -> WorkItem | None: ...

    @abstractmethod
    def take(self, actor: Actor, remote: Document, fields: Collection[str]) -> None:
        """Revises the record to have the ERP's values for these of `comparing.LABELS`."""

    def follow(self, remote: Document | None) -> None:  # noqa: B027
        """Takes over what the ERP alone decides."""

    @cached_property
    def maps(self) -> Maps:
        return Maps(self.company)

    @cached_property
    def partners(self) -> list[str]:
        return queries.remote_ids(
            self.company, queries.partner_kind(self.link.kind), self.record.counterparty_id
        )

    def heading(self) -> Document:
        """With no lines, and so in no need of any map."""
        record, remote = self.record, self.link.remote
        is_theirs = remote and queries.party(self.company, remote.partner) == record.counterparty
        return Document(
            kind=self.link.kind,
            partner=remote.partner if remote and is_theirs else next(iter(self.partners), ""),
            number=record.number,
            issued_on=record.issued_on or record.created_at.date(),
            currency=record.currency,
            key=self.erp.terms.key(record.id),
            **self.details(),
        )

    def document(self) -> Document:
        heading, company = self.heading(), self.company
        if not heading.partner and not self.erp.terms.new_partners:
            fault = f"{self.erp} does not know {self.record.counterparty}. Add them there, with their tax id."
            raise Refused(fault, code="unknown_partner")
        if not (heading.number or heading.key):
            raise Refused("It has no number to be found again by. Give it one.", code="no_number")
        places = (company.price_places, company.quantity_places, money.unit_of(heading.currency))
        return replace(
            heading, lines=tuple(each for line in self.lines() for each in comparing.fitted(line, *places))
        )

    def product(self, product: Product | None) -> str:
        found = queries.remote_ids(self.company, Kind.PRODUCT, product.id) if product else []
        if product and not found and self.erp.terms.new_products:
            self.new_products[product] = None
        return next(iter(found), "")

    def newcomers(self) -> Iterator[tuple[Kind, Any, books.Partner | books.Product]]:
        """What the ERP must be given before the document, each with our id for it."""
        party = self.record.counterparty
        if not self.document().partner:
            partner = books.Partner(
                "", party.name, next(iter(party.tax_ids), ""), party.country, party.address
            )
            yield queries.partner_kind(self.link.kind), party.id, partner
        for each in self.new_products:
            yield (
                Kind.PRODUCT,
                each.id,
                books.Product("", each.name, each.sku, unit=self.maps.unit(each.unit)),
            )

    def source(self) -> tuple[str, bytes] | None:
        """Of a PDF that holds several documents, only this one's pages."""
        if not ((item := self.item()) and item.delivery):
            return None
        name, artifact = item.delivery.file_name, item.delivery.artifact
        try:
            content = files.original(artifact)
        except FileNotFoundError:
            return None  # Its time of retention is over.
        if not (item.is_part and artifact.mime == "application/pdf"):
            return name, content
        import pymupdf  # Slow to load, and every command imports this module.

        with pymupdf.open(stream=files.readable(artifact)) as pdf:
            pdf.select(range(item.first_page - 1, item.last_page))
            pages = f"{PurePath(name).stem} pages {item.first_page}-{item.last_page}.pdf"
            return pages, pdf.tobytes(garbage=3, no_new_id=True)
