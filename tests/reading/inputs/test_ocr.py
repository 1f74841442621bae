import io

import pymupdf
import pytest
from PIL import ExifTags, Image, ImageOps

from pipeline.reading import reader
from pipeline.reading.inputs import open_file
from tests.reading.inputs.specimens import (
    EPC,
    LINES,
    WORDS,
    blank_page,
    encoded,
    first_page,
    ink_fractions,
    letter_page,
    picture_of,
    qr_picture,
    saved,
    scan_of,
    texts,
    word_fractions,
    word_named,
)

LETTER = picture_of(letter_page())


def read_by_ocr(content):
    file = open_file(content)
    assert file.needs_ocr
    return file.pages()[0]


def black_on_clear(picture):
    clear = Image.new("RGBA", picture.size)
    clear.putalpha(ImageOps.invert(picture.convert("L")))
    return clear


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(encoded(LETTER, "JPEG", quality=60), id="JPEG"),
        pytest.param(encoded(LETTER.convert("CMYK"), "JPEG"), id="CMYK JPEG"),
        pytest.param(encoded(black_on_clear(LETTER)), id="transparent PNG"),
        pytest.param(
            encoded(LETTER.convert("I").point(lambda level: level * 200 + 9000).convert("I;16")),
            id="16-bit PNG",
        ),
        pytest.param(encoded(LETTER, "WEBP"), id="WebP"),
        pytest.param(saved(scan_of(letter_page())), id="PDF"),
    ],
)
def test_a_scan_is_read_in_every_format(content):
    page = read_by_ocr(content)
    assert (texts(page), page.ocr, page.doubts) == (WORDS, True, [])


def test_a_phone_photo_in_heic_is_read(request):
    content = (request.path.parent / "letter.heic").read_bytes()
    assert texts(read_by_ocr(content)) == WORDS


def test_a_scanned_word_has_its_place_size_and_confidence():
    scanned, printed = (
        word_named(first_page(each), "1,499.00") for each in (encoded(LETTER), saved(letter_page()))
    )
    assert scanned[1:6] == pytest.approx(printed[1:6], abs=2.5)
    assert 0.9 < scanned.confidence <= 1


def test_each_page_of_a_fax_is_read_in_its_true_shape():
    second = blank_page()
    second.insert_text((72, 100), "Continued overleaf", fontsize=14)
    first, second = (
        picture_of(page, 200).resize((1653, 1169)).convert("1", dither=0) for page in (letter_page(), second)
    )
    fax = encoded(first, "TIFF", save_all=True, append_images=[second], dpi=(200, 100), compression="group4")
    pages = open_file(fax).pages()
    assert [texts(page) for page in pages] == [WORDS, ["Continued", "overleaf"]]
    assert (pages[1].width, pages[1].height) == pytest.approx((595, 842), abs=1)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_a_photo_is_turned_as_its_camera_noted(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    file = open_file(encoded(LETTER.rotate(90, expand=True), kind, exif=exif))
    assert ink_fractions(file.render(1, 72)) == pytest.approx(
        word_fractions(first_page(saved(letter_page()))), abs=0.01
    )
    assert Image.open(io.BytesIO(file.render(1, 72))).size == pytest.approx((595, 842), abs=1)


@pytest.mark.parametrize("degrees", [90, 180, 270, 3, -7, 92])
def test_a_turned_or_skewed_scan_is_read_upright_and_drawn_in_the_same_frame(degrees):
    file = open_file(
        encoded(LETTER.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white"))
    )
    (page,) = file.pages()
    assert texts(page) == WORDS
    assert (page.turn - degrees + 180) % 360 == pytest.approx(180, abs=0.6)
    assert word_named(page, "Payment").y0 == pytest.approx(word_named(page, "days").y0, abs=1.5)
    assert ink_fractions(file.render(1, 72, page.turn)) == pytest.approx(word_fractions(page), abs=0.008)


@pytest.mark.parametrize("degrees", [0, 94])
def test_a_region_is_read_again_in_its_place(degrees):
    file = open_file(
        encoded(LETTER.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white"))
    )
    (page,) = file.pages()
    first = word_named(page, "1,499.00")
    (again,) = file.reread(page, first[1:5])
    assert again.text == first.text
    assert again[1:5] == pytest.approx(first[1:5], abs=3)
    assert file.reread(page, (300, 500, 400, 520)) == file.reread(page, (-90, -90, -50, -50)) == []


def test_quantities_of_one_digit_are_not_overlooked():
    page = blank_page()
    for row in range(8):
        for x, text in ((72, "Pallet wrap"), (330, "1"), (480, "18.40")):
            page.insert_text((x, 200 + 22 * row), text, fontsize=8)
    assert texts(first_page(encoded(picture_of(page, 200)))).count("1") == 8


@pytest.mark.parametrize("font", ["helv", "cobo"])
def test_amounts_keep_their_signs_and_stay_whole(font):
    amounts, page = ["-18.13", "1.952,33-", "(626.57)", "-5,301.43", "197,62", "12,96-"] * 3, blank_page()
    for index, amount in enumerate(amounts):
        page.insert_text((80 + 150 * (index % 3), 200 + 20 * (index // 3)), amount, fontname=font, fontsize=9)
    assert texts(first_page(encoded(picture_of(page, 200), "JPEG"))) == sorted(amounts)


def test_a_qr_code_in_a_scan_is_decoded():
    picture = LETTER.copy()
    picture.paste(qr_picture(EPC).resize((250, 250), Image.Resampling.NEAREST), (800, 1200))
    page = first_page(encoded(picture.rotate(180)))
    assert [code.text for code in page.barcodes] == [EPC]
    assert page.barcodes[0].box == pytest.approx((384, 576, 504, 696), abs=4)


def with_line(html):
    page = letter_page()
    page.insert_htmlbox((72, 300, 500, 340), html)
    return first_page(encoded(picture_of(page)))


def test_chinese_among_latin_is_read():
    page = with_line("Seller 上海贸易有限公司 Ltd")
    assert "上海贸易有限公司" in "".join(texts(page))
    assert page.doubts == []


@pytest.mark.parametrize(
    "line", ["Счет на оплату товаров 15", "فاتورة ضريبية مبسطة", "주식회사 한국무역 세금계산서"]
)
def test_a_script_that_cannot_be_read_is_reported(line):
    assert "could not be read" in with_line(line).doubts[0]


def test_a_blank_scan_has_no_words():
    assert read_by_ocr(encoded(Image.new("L", (600, 800), 250))).words == []


@pytest.mark.parametrize("size", [(1, 1), (90_000, 2), (2, 90_000)])
def test_a_sliver_of_an_image_is_drawn_and_has_no_words(size):
    file = open_file(encoded(Image.new("L", size)))
    assert file.render(1, 150).startswith(b"\xff\xd8")
    assert file.pages()[0].words == []


def test_a_scanners_wrong_text_layer_gives_way_to_what_shows():
    scan = scan_of(letter_page())
    for index, line in enumerate(LINES):
        scan.insert_text((72, 100 + 40 * index), line.replace("499", "433"), fontsize=12, render_mode=3)
    assert texts(read_by_ocr(saved(scan))) == WORDS


def test_a_scan_with_a_digital_stamp_gives_both():
    scan = scan_of(letter_page())
    scan.insert_text((400, 40), "Received 2026-03-04")
    page = read_by_ocr(saved(scan))
    assert texts(page) == sorted([*WORDS, "Received", "2026-03-04"])
    assert page.ocr


def test_a_picture_pasted_over_a_value_is_what_counts():
    patch, page = blank_page(), letter_page()
    patch.insert_text((145, 220), "7,250.00", fontsize=12)
    place = pymupdf.Rect(143, 206, 200, 226)
    page.insert_image(place, stream=encoded(picture_of(patch, 300, clip=place)))
    read = read_by_ocr(saved(page))
    assert texts(read) == sorted({*WORDS, "7,250.00"} - {"1,499.00"})
    assert not read.ocr


def test_one_digit_painted_over_and_written_anew_is_read_as_it_shows():
    page = letter_page()
    left = 72 + pymupdf.get_text_length("Total payable 1,", fontsize=12)
    page.draw_rect((left, 208, left + 6.6, 224), color=None, fill=(1, 1, 1))
    page.insert_text((left, 220), "8", fontsize=12)
    assert texts(read_by_ocr(saved(page))) == sorted({*WORDS, "1,899.00"} - {"1,499.00"})


def with_unicode_map(first_code):
    """A page whose font says that its printable characters are the codes from `first_code` on."""
    page = letter_page()
    document, table = page.parent, page.parent.get_new_xref()
    document.update_object(table, "<<>>")
    document.update_stream(
        table,
        b"begincmap 1 begincodespacerange <00> <FF> endcodespacerange "
        b"1 beginbfrange <21> <7E> <%04X> endbfrange endcmap" % first_code,
    )
    document.xref_set_key(page.get_fonts()[0][0], "ToUnicode", f"{table} 0 R")
    return saved(page)


@pytest.mark.parametrize("first_code", [0xE021, 0xA1, 0x24], ids=["private", "accents", "shifted letters"])
def test_a_font_that_maps_to_nonsense_is_read_by_ocr(first_code):
    assert texts(read_by_ocr(with_unicode_map(first_code))) == WORDS


def test_text_drawn_as_outlines_is_read_by_ocr():
    outlines = pymupdf.open(stream=letter_page().get_svg_image().encode(), filetype="svg")
    assert texts(read_by_ocr(outlines.convert_to_pdf())) == WORDS


def test_a_supplier_named_only_in_its_logo_is_found():
    logo, page, place = blank_page(), blank_page(), pymupdf.Rect(60, 50, 320, 90)
    logo.insert_text((72, 78), "Northgate Packaging Ltd", fontsize=20)
    page.insert_image(place, stream=encoded(picture_of(logo, 200, clip=place)))
    page.insert_text((72, 200), "Invoice number: 20417\nInvoice date: 17 March 2026\nTotal: GBP 1,499.00")
    file = open_file(saved(page))
    assert not file.needs_ocr
    assert reader.read(file)[0].fields["vendor_name"].value == "Northgate Packaging Ltd"


def test_only_the_scanned_page_of_a_mixed_file_goes_to_ocr():
    document = letter_page().parent
    document.insert_pdf(scan_of(letter_page()).parent)
    assert [page.ocr for page in open_file(document.tobytes()).pages()] == [False, True]


def test_the_corners_of_an_empty_table_are_not_read_as_digits():
    page = letter_page()
    for row in range(4):
        for column in range(4):
            left, top = 72 + 110 * column, 520 + 50 * row
            page.draw_rect((left, top, left + 110, top + 50), width=0.8)
    assert texts(read_by_ocr(encoded(picture_of(page)))) == WORDS


def test_a_logo_drawn_as_outlines_is_read_on_request():
    logo = blank_page()
    logo.insert_text((350, 50), "Kranich", fontsize=24)
    outlines = pymupdf.open(stream=logo.get_svg_image().encode(), filetype="svg").convert_to_pdf()
    page = letter_page()
    page.show_pdf_page(page.rect, pymupdf.open(stream=outlines))
    file = open_file(saved(page))
    assert texts(file.pages()[0]) == WORDS
    assert file.read_letterhead()
    assert "Kranich" in texts(file.pages()[0])


def test_a_form_whose_labels_are_a_picture_is_read_on_request():
    page = blank_page()
    page.insert_image(
        (0, 0, 400, 120),
        stream=encoded(LETTER.crop((0, LETTER.height // 20, LETTER.width * 2 // 3, LETTER.height // 4))),
    )
    page.insert_text((72, 400), "1,499.00")
    file = open_file(saved(page))
    assert not file.needs_ocr
    assert file.read_letterhead()
    assert {"Payment", "1,499.00"} <= set(texts(file.pages()[0]))
