"""Units of measure: their spellings, and how many of one make another."""

from collections.abc import Mapping
from decimal import Decimal

from identity import spelling

SPELLINGS = {
    "piece": "pc pcs pce pieces ea each unit units nos stk st stuck ud uds pz pza h87 c62",
    "dozen": "doz dz dzn",
    "pair": "pr prs pairs",
    "box": "bx boxes",
    "carton": "ct ctn ctns cartons karton",
    "case": "cs cases",
    "pack": "pk pkg packs",
    "bag": "bg bags",
    "roll": "rl rolls",
    "pallet": "plt pal pallets",
    "g": "gr grm gram grams",
    "kg": "kgs kgm kilo kilos kilogram kilograms",
    "tonne": "t tne tonnes",
    "lb": "lbs lbr pound pounds",
    "ml": "mlt",
    "l": "ltr litre litres liter liters",
    "mm": "mmt",
    "cm": "cmt",
    "m": "mtr metre metres meter meters",
    "ft": "fot foot feet",
}
CANONICAL = {each: unit for unit, others in SPELLINGS.items() for each in others.split()}
MEASURES = (
    {"piece": "1", "pair": "2", "dozen": "12"},
    {"g": "0.001", "kg": "1", "tonne": "1000", "lb": "0.45359237"},
    {"ml": "0.001", "l": "1"},
    {"mm": "0.001", "cm": "0.01", "m": "1", "ft": "0.3048"},
)


def canonical(unit: str) -> str:
    key = spelling.name_key(unit)
    return CANONICAL.get(key, key)


def factor(unit: str, base: str, packs: Mapping[str, Decimal]) -> Decimal | None:
    """How many of `base` one `unit` holds, or None if that is not known."""
    unit, base = canonical(unit), canonical(base)
    if unit == base:
        return Decimal(1)
    if unit in packs:
        return packs[unit]
    sizes = next((each for each in MEASURES if unit in each and base in each), None)
    return Decimal(sizes[unit]) / Decimal(sizes[base]) if sizes else None
