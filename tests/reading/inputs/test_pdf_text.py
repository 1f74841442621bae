import pymupdf
import pytest
from PIL import Image

from pipeline.reading.inputs import open_file
from tests.reading.inputs.specimens import (
    EPC,
    WORDS,
    blank_page,
    encoded,
    first_page,
    ink_fractions,
    letter_page,
    qr_picture,
    saved,
    texts,
    word_fractions,
    word_named,
)

WHITE, BLACK = (1, 1, 1), (0, 0, 0)
TOTAL = pymupdf.Rect(143, 206, 200, 226)


def read_without_ocr(page):
    file = open_file(saved(page))
    assert not file.needs_ocr
    return file.pages()[0]


def test_words_have_their_place_size_and_weight():
    page = blank_page()
    page.insert_text((100, 200), "Total", fontname="hebo", fontsize=20)
    page.insert_text((300, 200), "12.50", fontsize=10)
    label, amount = read_without_ocr(page).words
    assert (label.text, label.size, label.bold, amount.size, amount.bold) == ("Total", 20, True, 10, False)
    assert amount[1:5] == pytest.approx((300, 192, 325, 202), abs=0.1)


def test_letter_spaced_words_stay_whole():
    page, x = blank_page(), 72
    for letter in "CREDIT NOTE":
        page.insert_text((x, 100), letter.strip(), fontsize=12)
        x += pymupdf.get_text_length(letter, fontsize=12) + 4
    assert texts(read_without_ocr(page)) == ["CREDIT", "NOTE"]


@pytest.mark.parametrize(
    ("typed", "words"),
    [("C R E D I T   N O T E", ["CREDIT", "NOTE"]), ("2 x 5 m", ["2", "5", "m", "x"])],
)
def test_a_heading_typed_with_spaces_is_joined_and_a_measure_is_not(typed, words):
    page = blank_page()
    page.insert_text((72, 100), typed)
    assert texts(read_without_ocr(page)) == words


@pytest.mark.parametrize("pieces", [["1100.00"], list("1100.00")], ids=["by word", "by letter"])
def test_print_struck_twice_is_one_word(pieces):
    page, x = blank_page(), 72
    for piece in pieces:
        for shift in (0, 0.4):
            page.insert_text((x + shift, 100), piece, fontsize=12)
        x += pymupdf.get_text_length(piece, fontsize=12)
    assert texts(read_without_ocr(page)) == ["1100.00"]


@pytest.mark.parametrize(
    "hiding",
    [{"render_mode": 3}, {"color": WHITE}, {"fill_opacity": 0}, {"fontsize": 0.5}],
    ids=["unpainted", "white", "transparent", "minute"],
)
@pytest.mark.parametrize("place", [(72, 400), (145, 220)], ids=["on bare paper", "on the real total"])
def test_text_that_nobody_can_see_is_left_out(hiding, place):
    page = letter_page()
    page.insert_text(place, "9,999.00", **{"fontsize": 12} | hiding)
    assert texts(read_without_ocr(page)) == WORDS


@pytest.mark.parametrize(("colour", "words"), [(BLACK, ["Total"]), (WHITE, [])], ids=["shown", "not shown"])
def test_unseen_text_counts_when_its_own_outlines_show(colour, words):
    page = blank_page()
    outlines = [(72 + 2.7 * step, 91 if step % 2 else 100) for step in range(11)]
    page.draw_polyline(outlines, color=None, fill=colour)
    page.insert_text((72, 100), "Total", fontsize=12, fill_opacity=0)
    page.insert_text((300, 100), "due")
    assert texts(read_without_ocr(page)) == [*words, "due"]


def test_text_off_the_page_is_left_out():
    page = letter_page()
    page.insert_text((72, 800), "9,999.00")
    page.set_cropbox((0, 0, 595, 600))
    assert texts(read_without_ocr(page)) == WORDS


def test_white_text_on_a_dark_band_is_read():
    page = blank_page()
    page.draw_rect((60, 80, 300, 110), fill=BLACK)
    page.insert_text((72, 100), "Amount", color=WHITE)
    assert texts(read_without_ocr(page)) == ["Amount"]


def test_a_value_painted_over_gives_way_to_the_one_on_top():
    page = letter_page()
    page.draw_rect(TOTAL, color=None, fill=WHITE)
    page.insert_text((145, 220), "1,490.00", fontsize=12)
    assert texts(read_without_ocr(page)) == sorted({*WORDS, "1,490.00"} - {"1,499.00"})


def test_a_blacked_out_value_is_left_out():
    page = letter_page()
    page.draw_rect(TOTAL, fill=BLACK)
    assert "1,499.00" not in texts(read_without_ocr(page))


def test_a_highlighted_value_is_read():
    page = letter_page()
    page.add_highlight_annot(TOTAL)
    assert texts(read_without_ocr(page)) == WORDS


def test_a_see_through_watermark_hides_nothing_and_needs_no_ocr():
    page = letter_page()
    page.insert_textbox((72, 300, 500, 500), "terms apply " * 20)
    page.insert_image(page.rect, stream=encoded(Image.new("RGBA", (60, 84), (255, 0, 0, 40))))
    assert set(WORDS) < set(texts(read_without_ocr(page)))


def test_form_fields_and_typed_notes_are_read():
    page, field = blank_page(), pymupdf.Widget()
    field.field_type, field.field_name, field.field_value = pymupdf.PDF_WIDGET_TYPE_TEXT, "number", "INV-77"
    field.rect = pymupdf.Rect(72, 80, 200, 100)
    page.add_widget(field)
    page.add_freetext_annot((72, 200, 300, 230), "PO-4410")
    assert texts(read_without_ocr(page)) == ["INV-77", "PO-4410"]


def test_other_scripts_are_read_in_whole_words():
    page = blank_page()
    page.insert_htmlbox((72, 72, 500, 300), "Счёт<br>发票号码<br>فاتورة")
    assert texts(read_without_ocr(page)) == ["Счёт", "فاتورة", "发票号码"]


def test_an_empty_page_needs_no_ocr():
    assert read_without_ocr(blank_page()).words == []


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("written", [0, 90])
def test_a_turned_page_is_read_upright_and_drawn_in_the_same_frame(rotation, written):
    sheet = blank_page()
    sheet.insert_text((200, 400), "Total payable 1,499.00", fontsize=14, rotate=written)
    sheet.set_rotation(rotation)
    file = open_file(saved(sheet))
    (page,) = file.pages()
    assert [word.text for word in sorted(page.words, key=lambda word: word.x0)] == [
        "Total",
        "payable",
        "1,499.00",
    ]
    assert ink_fractions(file.render(1, 72, page.turn)) == pytest.approx(word_fractions(page), abs=0.005)


def test_a_line_up_the_margin_keeps_its_words_and_turns_nothing():
    sheet = letter_page()
    sheet.insert_text((30, 500), "Form 12b", rotate=90)
    page = read_without_ocr(sheet)
    word = word_named(page, "Form")
    assert page.turn == 0
    assert word.y1 - word.y0 > 2 * (word.x1 - word.x0)


def draw_as_picture(page, code):
    page.insert_image((400, 600, 490, 690), stream=encoded(code.resize((360, 360), Image.Resampling.NEAREST)))


def draw_as_squares(page, code):
    side, shape = 90 / code.width, page.new_shape()
    for x, y in ((x, y) for x in range(code.width) for y in range(code.height) if not code.getpixel((x, y))):
        shape.draw_rect((400 + x * side, 600 + y * side, 400 + (x + 1) * side, 600 + (y + 1) * side))
        shape.finish(color=None, fill=BLACK)
    shape.commit()


@pytest.mark.parametrize("draw", [draw_as_picture, draw_as_squares])
def test_a_qr_code_on_a_digital_page_is_decoded_and_placed(draw):
    page = letter_page()
    draw(page, qr_picture(EPC))
    (code,) = read_without_ocr(page).barcodes
    assert code.text == EPC
    assert code.box == pytest.approx((400, 600, 490, 690), abs=2)


def test_a_qr_code_brings_no_control_characters():
    page = letter_page()
    draw_as_picture(page, qr_picture("pay\x00\x1b now"))
    assert first_page(saved(page)).barcodes[0].text == "pay now"
