import pytest

from pipeline.reading.evaluation.matching import is_right, right_rows

BOLTS = {"description": "Hex bolts M8", "quantity": "2", "unit_price": "5.00", "amount": "10.00"}
NUTS = {"description": "Wing nuts", "quantity": "2", "unit_price": "5.00", "amount": "10.00"}


@pytest.mark.parametrize(
    ("field", "value", "gold", "right"),
    [
        ("total", "1499", "1499.00", True),
        ("total", "1499.01", "1499.00", False),
        ("total", "-5.00", "5.00", False),
        ("total", "n/a", "5.00", False),
        ("total", None, "0", False),
        ("prepaid_amount", "5.0", 5, True),
        ("subtotal", "90.00", ["100.00", "90.00"], True),
        ("due_date", None, None, True),
        ("due_date", "2026-03-04", None, False),
        ("invoice_number", "#inv 42", "INV42", True),
        ("invoice_number", "INV-42", "INV42", False),
        ("invoice_number", "42", "0042", False),
        ("vendor_name", "MÖLLER HANDEL", "Moller Handel G.m.b.H.", True),
        ("vendor_name", "Möller", "Möller Handel GmbH", False),
        ("vendor_tax_id", "CHE123456789", "CHE-123.456.789", True),
        ("port_of_loading", "Shanghai, China", "SHANGHAI", True),
        ("port_of_loading", "Port Said", "Port Klang", False),
        ("container_numbers", ["B", "A"], ["A", "B"], True),
        ("container_numbers", ["A"], ["A", "B"], False),
        ("line_items", [NUTS, BOLTS], [BOLTS, NUTS], True),
        ("line_items", [BOLTS, BOLTS], [BOLTS], False),
        ("line_items", [BOLTS, BOLTS], [BOLTS, NUTS], False),
        ("line_items", [{**BOLTS, "description": "Hex bolts, zinc plated"}], [BOLTS], True),
        ("line_items", [{**BOLTS, "quantity": None}], [BOLTS], False),
        ("line_items", [BOLTS], [{"description": "Hex bolts"}], True),
        ("line_items", [BOLTS], [{"amount": ["12.00", "10"]}], True),
        (
            "tax_lines",
            [{"rate": "7.0", "base": "100", "amount": "7"}],
            [{"rate": "7", "amount": "7.00"}],
            True,
        ),
    ],
)
def test_a_value_is_right_when_it_means_what_its_label_means(field, value, gold, right):
    assert is_right(field, value, gold) is right


def test_a_row_answers_only_one_labelled_row():
    assert right_rows("line_items", [BOLTS], [BOLTS, BOLTS]) == [(BOLTS, BOLTS)]
