"""What a file is, told from its first bytes. Its name and declared type are often wrong."""

import re

PDF = "application/pdf"
XML = "application/xml"
UNKNOWN = "application/octet-stream"
IMAGES = ("image/jpeg", "image/png", "image/tiff", "image/webp", "image/heic")

SIGNATURES = [
    (re.compile(pattern, re.DOTALL), mime)
    for pattern, mime in (
        (rb"\xff\xd8\xff", "image/jpeg"),
        (rb"\x89PNG\r\n\x1a\n", "image/png"),
        (rb"II[*+]\x00|MM\x00[*+]", "image/tiff"),
        (rb"RIFF....WEBP", "image/webp"),
        (rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)", "image/heic"),
        (rb"GIF8[79]a", "image/gif"),
        (rb"PK\x03\x04", "application/zip"),
        (rb"\xd0\xcf\x11\xe0", "application/x-ole-storage"),
        # Download scripts leave stray output before the header, and PDF viewers forgive it.
        (rb".{0,1024}?%PDF-", PDF),
    )
]
HTML_START = re.compile(rb"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html)", re.IGNORECASE)
XML_START = re.compile(rb"\s*<[?!A-Za-z]")


def sniff(content: bytes) -> str:
    """The media type. The first 2 KB of the file are enough."""
    head = content[:2048]
    for signature, mime in SIGNATURES:
        if signature.match(head):
            return mime
    # Without byte order marks and the zeros of UTF-16, markup starts alike in every encoding.
    markup = head.translate(None, b"\x00\xef\xbb\xbf\xfe\xff")
    if HTML_START.match(markup):
        return "text/html"
    return XML if XML_START.match(markup) else UNKNOWN
