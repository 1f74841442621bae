"""Filters that every template has."""

from decimal import Decimal

from django import template

from aradus import money
from aradus.tenancy.actors import Actor, Right

register = template.Library()


@register.filter
def amount(value: Decimal | None, currency: str = "") -> str:
    return "" if value is None else money.plain(value, currency, grouped=True)


@register.filter
def may(actor: Actor, right: str) -> bool:
    return actor.may(Right[right.upper()])


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ").capitalize()
