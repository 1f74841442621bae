"""The words of a table's row: its description, article number and unit."""

from collections.abc import Iterator

from pipeline.reading.invoice.cells import is_unit
from pipeline.reading.invoice.figures import has_words
from pipeline.reading.layout.lines import Line, Span
from pipeline.reading.layout.tables import Column, Heading

Texts = dict[str, list[Span]]
CODES = frozenset({"sku", "position"})


def texts_of(heading: Heading, line: Line, figures: list[Span], quantity: Span | None = None) -> Texts:
    texts: Texts = {}
    for piece in pieces_between(line, figures):
        for name, span in _named(heading, piece, quantity):
            texts.setdefault(name, []).append(span)
    return texts


def pieces_between(line: Line, figures: list[Span]) -> Iterator[Span]:
    """The stretches of a line's phrases that its figures leave."""
    for phrase in line.phrases:
        at = phrase.start
        inside = sorted((each.start, each.end) for each in figures if phrase.holds(each))
        for start, end in (*inside, (phrase.end, phrase.end)):
            if at < start and (piece := Span(line, at, start).trimmed(" ")):
                yield piece
            at = end


def _named(heading: Heading, piece: Span, quantity: Span | None) -> Iterator[tuple[str, Span]]:
    cut = piece.text.find(" ")
    first = piece if cut < 0 else piece.part(0, cut)
    column = heading.column_of(piece)
    if name := _lead(heading, piece, first, column, quantity):
        if name != "position":
            yield name, first
        if cut >= 0:
            yield from _named(heading, piece.part(cut + 1), None)
    elif _describes(heading, piece, column):
        yield "description", piece


def _lead(heading: Heading, piece: Span, first: Span, column: Column, quantity: Span | None) -> str | None:
    """What the first word is, when it is no part of the description."""
    alone = first is piece
    follows = (
        quantity is not None and quantity.end <= piece.start and (alone or piece.start <= quantity.end + 1)
    )
    if (follows and is_unit(first.folded)) or (alone and "unit" in column.concepts and has_words(piece)):
        return "unit"
    lead = heading.column_of(first)
    if not any(map(str.isdigit, first.text)):
        return (
            "sku"
            if alone and "sku" in lead.concepts and first.x0 < lead.x1 and _has_description(heading)
            else None
        )
    if lead.concepts & CODES and (alone or lead is not column or first.text.isdigit()):
        return "sku" if "sku" in lead.concepts or len(first.text) > 4 else "position"
    # Of two columns that could describe, as "Item" and "Description" do, one of codes holds the article.
    described = sum("description" in each.concepts for each in heading.columns)
    return (
        "sku" if alone and described > 1 and "description" in lead.concepts and len(first.text) > 3 else None
    )


def _has_description(heading: Heading) -> bool:
    return "description" in heading.concepts


def _describes(heading: Heading, piece: Span, column: Column) -> bool:
    if not has_words(piece):
        return "description" in column.concepts and len(piece.text) > 3
    described = [each for each in heading.columns if "description" in each.concepts]
    if not described or any(
        each is column or (piece.x0 < each.x1 and each.x0 < piece.x1) for each in described
    ):
        return True
    starts_early = piece.x0 < column.x0 - 4 * piece.size
    # Text set left under a centred heading stands nearer to the column before it.
    is_others = "other" in column.concepts and piece.x0 < column.x1
    return starts_early or (not is_others and piece.x1 < described[-1].x0)
