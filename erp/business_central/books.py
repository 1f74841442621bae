import re
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from hashlib import sha256
from pathlib import PurePath

from aradus.connectors.faults import NoAnswer, OutsideFault
from aradus.connectors.models import Connection
from erp.books import BankAccount, Code, Company, Document, Json, Kind, Page, Partner, Product, State
from erp.business_central import shapes
from erp.business_central.api import BATCH, ETAG, Api, Write, equal, query
from erp.business_central.shapes import MASTERS, SHAPES

PLACES = 5
MASTERS_A_PAGE, DOCUMENTS_A_PAGE = 1000, 100
INVOICE_OF: dict[str, str] = {Kind.CREDIT_NOTE: Kind.BILL, Kind.SALES_CREDIT: Kind.SALES_INVOICE}
HASHED = re.compile(r" \([0-9a-f]{8}\)")


class BusinessCentral:
    """An `erp.books.Books`."""

    def __init__(self, connection: Connection, company_id: str) -> None:
        self.api, self.company = Api(connection.options), f"companies({company_id})"
        self.dimension = connection.options["dimension"].upper()
        self.seen: dict[str, Json] = {}
        """Each document as it was last looked up, for its ETags."""

    def close(self) -> None:
        self.api.client.close()

    def companies(self) -> list[Company]:
        return [
            Company(row["id"], row["name"], about["taxRegistrationNumber"], PLACES, PLACES)
            for row in self.api.rows("companies")
            for about in self.api.rows(f"companies({row['id']})/companyInformation")
        ]

    def now(self) -> datetime:
        return parsedate_to_datetime(self.api.send("GET", "companies", {}).headers["Date"])

    def check(self) -> list[str]:
        problems = []
        for name in (*MASTERS.values(), *(each.collection for each in SHAPES.values())):
            try:
                list(self._rows(name, select="id", top=1))
            except OutsideFault as fault:
                if fault.passing:
                    raise
                problems.append(f"It cannot read {name}. {fault}")
        return problems

    def codes(self) -> list[Code]:
        accounts = [
            row
            for row in self._rows(
                "accounts", select="id,number,displayName,accountType,directPosting,blocked"
            )
            if row["accountType"] == "Posting" and row["directPosting"] and not row["blocked"]
        ]
        centres = [
            row
            for dimension in self._rows("dimensions")
            if dimension["code"] == self.dimension
            for row in self._rows("dimensionValues", filter=f"dimensionId eq {dimension['id']}")
        ]
        return [
            *(Code("account", row["id"], row["number"], row["displayName"]) for row in accounts),
            *map(shapes.tax, self._rows("taxGroups")),
            *(Code("cost_centre", row["id"], row["code"], row["displayName"]) for row in centres),
            *(
                Code("unit", row["code"], row["code"], row["displayName"])
                for row in self._rows("unitsOfMeasure")
            ),
        ]

    def bank_accounts(self) -> list[BankAccount]:
        """The API has none of a vendor's."""
        return []

    def changes(self, kind: str, since: datetime | None, after: str) -> Page:
        changed = f"lastModifiedDateTime ge {since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if since else ""
        if kind in MASTERS:
            path = f"{self.company}/{MASTERS[kind]}"
            rows, after = self.api.page(path, after or query(filter=changed), MASTERS_A_PAGE)
            return Page([shapes.master(kind, row) for row in rows], after)
        asked = after or query(filter=changed, expand=_with_lines(kind))
        rows, after = self.api.page(self._path(kind), asked, DOCUMENTS_A_PAGE)
        return Page([shapes.document(kind, row, self.dimension) for row in rows], after)

    def drafts(self, kind: str) -> set[str]:
        either = " or ".join(equal(status=each) for each in ("Draft", "In Review"))
        return {row["id"] for row in self._rows(SHAPES[kind].collection, select="id", filter=either)}

    def read(self, kind: str, record_id: str) -> Document | None:
        # Asked by filter, because a 404 could as well mean that the company or the environment has gone.
        return next(self._documents(kind, f"id eq {record_id}"), None)

    def find(self, document: Document) -> list[Document]:
        kind, number, shape = document.kind, shapes.number(document), SHAPES[document.kind]
        same = equal(**{shape.number: number})
        found = list(
            self._documents(kind, same if number else f"{same} and {shape.partner} eq {document.partner}")
        )
        if kind in (Kind.SALES_INVOICE, Kind.SALES_CREDIT) and not found and 0 < len(number) <= shapes.NUMBER:
            # An invoice that Business Central itself issued bears its number.
            return list(self._documents(kind, equal(number=number)))
        return found

    def create(self, document: Document) -> str:
        kind, body = document.kind, self._header(document)
        body[SHAPES[kind].lines] = self._lines(document) + shapes.comments(document, with_lines=True)
        record_id = self.api.write(Write("POST", self._path(kind), body))["id"]
        self._set_cost_centres(record_id, document)
        return record_id

    def update(self, draft: Document, document: Document, *, lines: bool) -> None:
        kind, shape, row = draft.kind, SHAPES[draft.kind], self._row(draft)
        path = self._path(kind, draft.id)
        old = shapes.our_comments(shape, row) + (shapes.amount_lines(shape, row) if lines else [])
        new = (self._lines(document) if lines else []) + shapes.comments(document, with_lines=lines)
        writes = [
            # The first only proves that nobody has been there since. A new partner would rebuild the old lines.
            Write("PATCH", path, {shape.number: shapes.number(document)}, row[ETAG]),
            *(Write("DELETE", f"{path}/{shape.lines}({each['id']})", etag=each[ETAG]) for each in old),
            Write("PATCH", path, self._header(document), "*"),
            *(Write("POST", f"{path}/{shape.lines}", each) for each in new),
        ]
        if len(writes) > BATCH:
            raise OutsideFault(
                f"Business Central cannot replace {len(old)} lines by {len(new)} in one step. "
                f"Delete the draft {draft.name} there, and send it again."
            )
        self.api.together(writes)
        if lines:
            self._set_cost_centres(draft.id, document)

    def attach(self, draft: Document, name: str, content: bytes) -> None:
        """The file's name carries its hash, since nothing else there tells two versions apart."""
        safe = PurePath(re.sub(r"[^\w .()-]", "_", name))
        parent = SHAPES[draft.kind].parent_type
        name = f"{safe.stem[:80]} ({sha256(content).hexdigest()[:8]}){safe.suffix[:10]}"
        listed = [*self._rows("attachments", filter=f"parentId eq {draft.id} and {equal(parentType=parent)}")]
        path, body = (
            f"{self.company}/attachments",
            {"parentId": draft.id, "parentType": parent, "fileName": name},
        )
        for each in listed:  # An upload that was cut off, of a file that another has replaced since.
            if not each["byteSize"] and each["fileName"] != name and HASHED.search(each["fileName"]):
                self.api.write(Write("DELETE", f"{path}({each['id']})", etag=each[ETAG]))
        row = next((each for each in listed if each["fileName"] == name), None)
        row = row or self.api.write(Write("POST", path, body))
        if not row["byteSize"]:
            self.api.write(Write("PATCH", f"{path}({row['id']})/attachmentContent", content, row[ETAG]))

    def post(self, draft: Document) -> None:
        if draft.kind == Kind.SALES_ORDER:
            return  # The API can only ship and invoice one.
        comments = shapes.our_comments(SHAPES[draft.kind], self._row(draft))
        if any(each["description"] == shapes.SETTLED for each in comments):
            raise OutsideFault(
                f"The draft {draft.name} is already settled, and Business Central would offer to pay it. "
                "Post it there, together with its payment."
            )
        self.api.write(Write("POST", f"{self._path(draft.kind, draft.id)}/Microsoft.NAV.post"))

    def add(self, kind: str, record: Partner | Product) -> str:
        body = shapes.master_body(record)
        known_by = ["number"] if "number" in body else body.keys() & {"displayName", "taxRegistrationNumber"}
        found = next(self._rows(MASTERS[kind], filter=equal(**{name: body[name] for name in known_by})), None)
        return (found or self.api.write(Write("POST", f"{self.company}/{MASTERS[kind]}", body)))["id"]

    def _path(self, kind: str, record_id: str = "") -> str:
        return f"{self.company}/{SHAPES[kind].collection}" + (record_id and f"({record_id})")

    def _rows(self, collection: str, **options: str | int) -> Iterator[Json]:
        return self.api.rows(f"{self.company}/{collection}", **options)

    def _documents(self, kind: str, condition: str) -> Iterator[Document]:
        for row in self.api.rows(self._path(kind), filter=condition, expand=_with_lines(kind)):
            self.seen[row["id"]] = row
            yield shapes.document(kind, row, self.dimension)

    def _row(self, draft: Document) -> Json:
        if draft.id not in self.seen and self.read(draft.kind, draft.id) != draft:
            raise OutsideFault(f"{draft.name} has just changed in Business Central.", passing=True)
        return self.seen[draft.id]

    def _header(self, document: Document) -> Json:
        """A credit can name only an invoice that is posted."""
        invoice = self.read(INVOICE_OF[document.kind], document.adjusts) if document.adjusts else None
        named = {"invoiceId": invoice.id} if invoice and invoice.state == State.POSTED else {}
        return shapes.header(document) | named

    def _lines(self, document: Document) -> list[Json]:
        is_abroad = not all(line.tax_code for line in document.lines) and self._is_abroad(document)
        return [shapes.line_body(document.kind, each, is_abroad=is_abroad) for each in document.lines]

    def _is_abroad(self, document: Document) -> bool:
        partners = "vendors" if SHAPES[document.kind].is_purchase else "customers"
        both = [*self._rows(partners, filter=f"id eq {document.partner}"), *self._rows("companyInformation")]
        return len({row["country"] for row in both} - {""}) > 1

    def _set_cost_centres(self, record_id: str, document: Document) -> None:
        """A step of its own: a line may get the dimension by default, and then it must be changed, not added."""
        if not any(line.cost_centre for line in document.lines):
            return
        try:
            writes = list(self._cost_centres(record_id, document))
            for start in range(0, len(writes), BATCH):
                self.api.together(writes[start : start + BATCH])
        except OutsideFault as fault:
            # The lines are written, so the engine must not take this for a write that never happened.
            raise NoAnswer("Business Central") from fault

    def _cost_centres(self, record_id: str, document: Document) -> Iterator[Write]:
        shape = SHAPES[document.kind]
        written = self.seen[record_id] if self.read(document.kind, record_id) else {shape.lines: []}
        for line, row in zip(document.lines, shapes.amount_lines(shape, written), strict=False):
            path = f"{self.company}/{shape.lines}({row['id']})/dimensionSetLines"
            default, wanted = shapes.cost_centre(row, self.dimension), {"valueId": line.cost_centre}
            if line.cost_centre and default:
                yield Write("PATCH", f"{path}({default['id']})", wanted, default[ETAG])
            elif line.cost_centre:
                yield Write("POST", path, {"code": self.dimension} | wanted)
        for row in shapes.our_comments(shape, written):
            if row["description"] == shapes.UNFINISHED:
                yield Write("DELETE", f"{self.company}/{shape.lines}({row['id']})", etag=row[ETAG])


def _with_lines(kind: str) -> str:
    return f"{SHAPES[kind].lines}($expand=dimensionSetLines)"
