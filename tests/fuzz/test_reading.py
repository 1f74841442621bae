"""Whatever the reader is given, it answers with values that fit their schema, or says why it cannot."""

import json
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from pipeline.reading import publishing, reader, schemas, typed
from pipeline.reading.inputs import open_file
from pipeline.reading.inputs.text import printable
from pipeline.reading.interpreter import interpret
from pipeline.reading.results import Hints, Unreadable
from pipeline.reading.values import identifiers, names, payment_codes, terms
from tests.fuzz import specimens
from tests.reading.fields.typesetting import typeset
from tests.support.fuzzing import fuzz, made_by, odd, some, spoiled_bytes, spoiled_text, spoiled_xml

PHRASES = ["EUR 1.234,50", "(1,234.50) CR", "4th March 2026", "03/04/26", "2026年3月4日", "2/10 net 30 EOM"]
PHRASES += ["BCD\n002\n1\nSCT\n\nAlder\nDE89370400440532013000\nEUR12.50", "VAT GB980780684 www.alder.test"]


def fits(schema, value):
    Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(value)


def check(reading):
    result = publishing.result("file", reading)
    fits(schemas.load(result["schema_id"]), result["data"])
    json.dumps([result, publishing.result("file", reading, "invoice_v3")], allow_nan=False)


def read_file(content):
    with suppress(Unreadable):
        for reading in reader.read(open_file(content)):
            check(reading)


def test_any_text_is_a_value_or_is_refused_in_words():
    def parse(text):
        for kind in ("amount", "number", "date"):
            try:
                fits(schemas.KINDS[kind], typed.parse(kind, text))
            except ValueError as refusal:
                if not str(refusal).startswith("“"):
                    raise
        for day in (date.min, date.max):
            terms.due_date(day, text), terms.discount_until(day, text)
        payment_codes.parse(text), names.domains(text), typed.containers(text)
        list(identifiers.ibans(text)), list(identifiers.vat_numbers(text))

    spoiled = made_by(lambda random: spoiled_text(random, random.choice(PHRASES), r"\w+|\W"))
    fuzz(parse, spoiled | st.text() | st.text("0123456789.,-/ '()€%eE٣²"), 100)


def test_any_page_of_words_is_read():
    def pages(random):
        found = typeset("\n===\n".join(random.choices(specimens.PAGES, k=random.choice([1, 1, 2]))))
        words = found[0].words
        for at in some(random, range(len(words))) + some(random, range(len(words))):
            word = words[at]
            # What the inputs guarantee: a word is printable, and has no space in it.
            texts = printable(odd(random, word.text)).split()[:200]
            flat = {"x1": word.x0, "y1": word.y0} if random.random() < 0.1 else {}
            words[at] = word._replace(text=texts[0] if texts else "0", **flat)
            words += [
                word._replace(text=each, x0=word.x0 + 9 * n, x1=word.x1 + 9 * n)
                for n, each in enumerate(texts[1:], 1)
            ]
        return random.choice([None, None, random.choice([*schemas.TYPES]), "order", "freight_quote"]), found

    def read(drawn):
        document_type, found = drawn
        reader.segments_of(found)
        check(interpret(found, Hints(document_type)))

    fuzz(read, made_by(pages), 20)


@pytest.mark.parametrize(("spoil", "count"), [(spoiled_xml, 25), (spoiled_bytes, 10)])
def test_any_xml_is_read_or_refused(spoil, count):
    fuzz(read_file, made_by(lambda random: spoil(random, random.choice(specimens.XML))), count)


def test_any_table_is_read_or_refused():
    fuzz(read_file, made_by(specimens.table, specimens.TABLES["order document"]), 20)
