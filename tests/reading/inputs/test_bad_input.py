import random
import struct
import subprocess
import sys
import zlib

import pymupdf
import pytest
from PIL import Image

from pipeline.reading.inputs import limits, open_file, sniff, unlock
from pipeline.reading.results import Unreadable
from tests.reading.inputs.specimens import WORDS, encoded, first_page, letter_page, picture_of, saved, texts

PDF = saved(letter_page(), deflate=True)


def refusal(content, password=None):
    with pytest.raises(Unreadable) as caught:
        open_file(content, password).pages()
    return caught.value


def locked(**passwords):
    return saved(letter_page(), encryption=pymupdf.PDF_ENCRYPT_AES_256, **passwords)


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        pytest.param(b"", "empty", "empty", id="nothing"),
        pytest.param(b"Dear Sir, please pay.", "unsupported", "not a document", id="text"),
        pytest.param(b"PK\x03\x04" + bytes(40), "unsupported", "ZIP", id="archive"),
        pytest.param(b"<!DOCTYPE html><title>Sign in</title>", "unsupported", "web page", id="sign-in page"),
        pytest.param(b"%PDF-1.7\nrubbish\n%%EOF", "damaged", "damaged", id="only a PDF's header"),
        pytest.param(b"\xff\xd8\xff\xe0 rubbish", "damaged", "image", id="only a JPEG's header"),
    ],
)
def test_what_is_no_document_is_refused_with_its_cause(content, code, cause):
    error = refusal(content)
    assert error.code == code
    assert cause in error.message


def test_a_file_over_the_size_limit_is_refused():
    assert refusal(PDF + bytes(limits.MAX_BYTES)).code == "too_large"


def test_a_pdf_over_the_page_limit_is_refused():
    document = pymupdf.open()
    for _ in range(limits.MAX_PAGES + 1):
        document.new_page()
    error = refusal(document.tobytes())
    assert error.code == "too_many_pages"
    assert "501 pages" in error.message


def test_a_tiff_over_the_page_limit_is_refused():
    dot = Image.new("1", (8, 8))
    tiff = encoded(dot, "TIFF", save_all=True, append_images=[dot] * limits.MAX_PAGES)
    assert refusal(tiff).code == "too_many_pages"


def test_an_image_over_the_pixel_limit_is_refused_before_it_is_decoded():
    png = encoded(Image.new("L", (8, 8)))
    header = b"IHDR" + struct.pack(">II", 40_000, 40_000) + png[24:29]
    assert (
        refusal(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]).code
        == "too_many_pixels"
    )


def test_a_pdf_with_an_image_over_the_pixel_limit_is_refused():
    page = letter_page()
    image = page.insert_image(page.rect, stream=encoded(Image.new("L", (8, 8))))
    for side in ("Width", "Height"):
        page.parent.xref_set_key(image, side, "40000")
    assert refusal(saved(page)).code == "too_many_pixels"


@pytest.mark.parametrize("kept", [0.1, 0.5, 0.8, 0.95])
def test_a_truncated_pdf_is_refused(kept):
    error = refusal(PDF[: int(len(PDF) * kept)])
    assert error.code == "damaged"
    assert "truncated" in error.message


def test_a_pdf_truncated_within_a_later_revision_is_refused():
    assert refusal(PDF + b"\n90 0 obj\n<</Length 400>>\nstream\nBT (Corrected total").code == "damaged"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_truncated_image_is_refused_when_it_is_opened(kind):
    content = encoded(picture_of(letter_page(), dpi=50), kind)
    with pytest.raises(Unreadable, match="damaged or truncated"):
        open_file(content[: len(content) // 2])


def test_a_heic_photo_that_crashes_its_decoder_is_refused(request):
    photo = (request.path.parent / "letter.heic").read_bytes()
    assert refusal(photo[:170] + b"\xff\xff\xff" + photo[173:]).code == "damaged"


def test_a_pdf_that_could_be_mended_only_by_losing_a_line_is_refused():
    start = PDF.rindex(b"stream\n", 0, PDF.rindex(b"endstream"))
    error = refusal(PDF[: start + 12] + PDF[PDF.rindex(b"\nendstream") :])
    assert error.code == "damaged"
    assert "page 1" in error.message


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(PDF.replace(b"startxref\n", b"startxref\n1"), id="wrong offsets"),
        pytest.param(b"Notice: undefined index\n" + PDF, id="output before the header"),
        pytest.param(PDF + bytes(5000), id="padding after the end"),
    ],
)
def test_a_pdf_whose_flaw_loses_nothing_is_read(content):
    page = first_page(content)
    assert (texts(page), page.doubts) == (WORDS, [])


def test_a_garbled_pdf_is_opened_or_refused_and_never_crashes():
    rng, outcomes = random.Random(7), set()
    for _ in range(150):
        at = rng.randrange(len(PDF))
        try:
            outcomes.add(open_file(PDF[:at] + rng.randbytes(8) + PDF[at + rng.randrange(60) :]).needs_ocr)
        except Unreadable as error:
            outcomes.add(error.code)
    assert {False, "damaged"} <= outcomes


def test_a_pdf_with_only_an_owner_password_is_read():
    assert texts(first_page(locked(owner_pw="owner", permissions=0))) == WORDS


@pytest.mark.parametrize(("password", "code"), [(None, "password_required"), ("guess", "wrong_password")])
def test_a_locked_pdf_asks_for_its_password(password, code):
    assert refusal(locked(user_pw="sésame", owner_pw="owner"), password).code == code


def test_a_locked_pdf_is_read_with_its_password():
    assert texts(open_file(locked(user_pw="sésame", owner_pw="owner"), "sésame").pages()[0]) == WORDS


def test_an_unlocked_copy_needs_no_password():
    assert texts(first_page(unlock(locked(user_pw="sésame", owner_pw="owner"), "sésame"))) == WORDS


@pytest.mark.parametrize(
    ("content", "mime"),
    [
        (PDF, "application/pdf"),
        ("<?xml version='1.0'?><a/>".encode("utf-16"), "application/xml"),
        ("\n<Invoice/>".encode("utf-8-sig"), "application/xml"),
        (b"\x00\x00\x00\x18ftypheic", "image/heic"),
        (b"total;tax", "application/octet-stream"),
    ],
    ids=["PDF", "UTF-16", "byte order mark", "HEIC", "table"],
)
def test_the_type_is_told_from_the_bytes(content, mime):
    assert sniff(content) == mime


def test_telling_the_type_loads_no_heavy_library():
    script = (
        "import sys, pipeline.reading.inputs; print({'pymupdf', 'numpy', 'PIL', 'lxml'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
