"""Settles which product each line of a document names. It never asks: most lines are expenses."""

from typing import Any

from aradus.digests import digest
from aradus.errors import Refused
from aradus.tenancy.actors import POLICY, Signature
from identity import aliases, operations, queries
from identity.models import Alias, Kind, Party, Product
from identity.resolution import Resolution
from identity.resolution.products import Line, resolve_lines
from pipeline.parties import policy, settling
from pipeline.proposals import deciding
from pipeline.proposals.models import Proposal
from pipeline.runs.case import Case
from pipeline.tasks.kinds import Answer, TaskKind, requiring
from pipeline.tasks.models import Task

SUBJECT = "products"
Found = list[Resolution[Product]]


def line_products(case: Case, counterparty: Party) -> list[Product | None]:
    """One entry for each of `line_items`. The evidence is kept as a proposal with its decision."""
    found = resolutions(case, counterparty)
    chosen, answers = _chosen(case, found), [each for each in corrections(case) if each]
    last = case.standings.get((Proposal.Type.ENTITY_MATCH, SUBJECT))
    if last.value != _ids(chosen) if last else any(chosen):
        task = max(answers, key=lambda each: each.id, default=None)
        _decide(case, found, chosen, task.resolved_by if task else POLICY.signature, task)
    return chosen


def lines(case: Case) -> list[Line]:
    return [Line(row["description"] or "", row["sku"] or "") for row in case.values.get("line_items") or []]


def key(line: Line) -> str:
    """A correction follows the line's wording, so it survives a new reading and rows that move."""
    return digest(line.keys)


def corrections(case: Case) -> list[Task | None]:
    return [case.answered(PRODUCT.name, key(line)) for line in lines(case)]


def resolutions(case: Case, counterparty: Party) -> Found:
    if policy.options(case, counterparty)["match_products"] and Product.objects.exists():
        return resolve_lines(lines(case), policy.setting(case, counterparty))
    return [Resolution() for _ in lines(case)]


def _chosen(case: Case, found: Found) -> list[Product | None]:
    answers = corrections(case)
    products = Product.objects.filter(
        id__in={each.resolution["product"] for each in answers if each} - {None}
    )
    by_id = {str(each.id): each for each in products}
    return [
        by_id.get(answer.resolution["product"]) if answer else each.record
        for answer, each in zip(answers, found, strict=True)
    ]


def _ids(products: list[Product | None]) -> list[str | None]:
    return [str(each.id) if each else None for each in products]


def _decide(
    case: Case,
    found: Found,
    chosen: list[Product | None],
    by: Signature,
    task: Task | None,
    lesson: Alias | None = None,
) -> None:
    features = {"lines": [settling.evidence(each, "product") for each in found]}
    standing = case.propose(
        Proposal.Type.ENTITY_MATCH, SUBJECT, _ids([each.record for each in found]), features
    )
    decision = deciding.decide(standing, _ids(chosen), by, task=task)
    decision.alias = lesson
    decision.save()


def _match(answer: Answer) -> dict[str, Any]:
    product = queries.by_id(answer.params.get("product"), Product.objects.all())
    if product is None:
        raise Refused("Give the id of a known product as `product`.", code="unknown_product")
    return _settle(answer, product)


def _create(answer: Answer) -> dict[str, Any]:
    name = answer.task.payload["description"]
    product = operations.save_product(actor=answer.actor, name=name, unit=answer.task.payload["unit"])
    creation = answer.case.propose(
        Proposal.Type.ENTITY_CREATE, f"product {answer.task.key}", {"name": name}, {}
    )
    deciding.decide(creation, creation.proposal.proposed, answer.actor.signature, task=answer.task).save()
    return _settle(answer, product)


def _settle(answer: Answer, product: Product | None = None) -> dict[str, Any]:
    case, task = answer.case, answer.task
    counterparty = queries.survivor(task.payload["counterparty"])
    found = resolutions(case, counterparty)
    pairs = zip(lines(case), _chosen(case, found), strict=True)
    chosen = [product if key(line) == task.key else other for line, other in pairs]
    lesson = (
        _teach(answer, product, counterparty) if product and answer.params.get("remember") != "no" else None
    )
    _decide(case, found, chosen, answer.actor.signature, task, lesson)
    return {"product": str(product.id) if product else None}


def _teach(answer: Answer, product: Product, counterparty: Party) -> Alias | None:
    """Where there is a SKU, only that is learned: one description often serves several sizes."""
    line = Line(answer.task.payload["description"], answer.task.payload["sku"])
    if not any(line.keys):
        return None
    alias = aliases.draft(
        answer.actor,
        Kind.PRODUCT,
        line.sku if line.keys[1] else line.description,
        product,
        source=Alias.Source.CORRECTION,
        counterparty=counterparty,
        is_sku=bool(line.keys[1]),
    )
    return operations.add_alias(actor=answer.actor, alias=alias)


PRODUCT = TaskKind(
    "product",
    requiring(description="string", sku="string", unit="string", counterparty="string"),
    {"match": _match, "create": _create, "none": _settle},
    unlisted=("match", "none"),
)
