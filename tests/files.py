"""Sample files of each document format. Each maker takes a title and a text, and gives bytes.

A blank line in the text separates paragraphs.
"""

import io
import struct
import textwrap
import zipfile
import zlib
from email.message import EmailMessage
from html import escape
from pathlib import PurePath

from catalog.intake.documents import READERS
from tests import shared

DAY = "2026-03-04"


def rows(name, content, encoding=None):
    """What the reader for this name makes of a file."""
    return list(READERS[PurePath(name).suffix](name, io.BytesIO(content), encoding))


def real(name):
    return shared.public(f"files/{name}").read_bytes()


def _paragraphs(text):
    return [paragraph for paragraph in text.split("\n\n") if paragraph]


def _number(title, text):
    return zlib.crc32(f"{title}{text}".encode())


def wrapped(text, width=70):
    return "\n\n".join(textwrap.fill(paragraph, width) for paragraph in _paragraphs(text))


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as package:
        for name, part in parts.items():
            package.writestr(name, part)
    return content.getvalue()


def txt(title, text):
    return f"{title}\n\n{wrapped(text)}\n".encode()


def markdown(title, text):
    return f"# {title}\n\n{wrapped(text)}\n".encode()


def html(title, text):
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in _paragraphs(text))
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{escape(title)} | Site</title>'
        '</head><body><nav><a href="/">Home</a> <a href="/about">About us</a></nav>'
        f"<article><h1>{escape(title)}</h1>{body}</article></body></html>"
    ).encode()


def pdf_of(pages, title="", created="", trailer=""):
    """Pages are lists of (x, y, size, text). The font has no glyphs, but maps back to Unicode."""

    def stream(content):
        return f"<</Length {len(content)}>>stream\n{content}\nendstream"

    def utf16(text):
        return text.encode("utf-16-be").hex()

    blocks = sorted({ord(letter) >> 8 for page in pages for *_, text in page for letter in text})
    ranges = "".join(
        f"1 beginbfrange <{at:02x}00> <{at:02x}ff> <{at:02x}00> endbfrange\n" for at in blocks
    )
    kids = " ".join(f"{6 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        f"<</Title<feff{utf16(title)}>/CreationDate({created})>>",
        "<</Type/Font/Subtype/Type0/BaseFont/Sample/Encoding/Identity-H/ToUnicode 5 0 R"
        "/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/Sample/DW 500"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/FontDescriptor"
        "<</Type/FontDescriptor/FontName/Sample/Flags 4/Ascent 800/Descent -200>>>>]>>",
        stream(f"begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange\n{ranges}endcmap"),
    ]
    for page in pages:
        shown = (f"BT /F {size} Tf {x} {y} Td <{utf16(text)}> Tj ET" for x, y, size, text in page)
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 4 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            stream("\n".join(shown)),
        ]
    content, table = io.StringIO(), []
    content.write("%PDF-1.4\n")
    for number, body in enumerate(objects, 1):
        table.append(f"{content.tell():010} 00000 n \n")
        content.write(f"{number} 0 obj\n{body}\nendobj\n")
    size = len(objects) + 1
    content.write(
        f"xref\n0 {size}\n0000000000 65535 f \n{''.join(table)}trailer\n"
        f"<</Size {size}/Root 1 0 R/Info 3 0 R{trailer}>>\nstartxref\n{content.tell()}\n%%EOF"
    )
    return content.getvalue().encode()


def pdf(title, text):
    """About 3,500 characters to a page, under a running head and over a page number."""
    pages, y = [[(72, 760, 18, title)]], 730
    for paragraph in _paragraphs(text):
        for line in textwrap.wrap(paragraph, 80):
            if y < 80:
                pages.append([(72, 805, 8, "The Sample Review")])
                y = 760
            pages[-1].append((72, y, 10, line))
            y -= 13
        y -= 8
    for number, page in enumerate(pages, 1):
        page.append((290, 40, 8, f"- {number} -"))
    return pdf_of(pages, title, f"D:{DAY.replace('-', '')}093000+09'00'")


def docx(title, text):
    from docx import Document

    document, content = Document(), io.BytesIO()
    document.add_heading(title, 0)
    for paragraph in _paragraphs(text):
        document.add_paragraph(paragraph)
    document.save(content)
    return content.getvalue()


def hwpx_section(body):
    return (
        '<hs:sec xmlns:hs="http://www.hancom.co.kr/hwpml/2011/section"'
        f' xmlns:hp="http://www.hancom.co.kr/hwpml/2011/paragraph">{body}</hs:sec>'
    )


def hwpx_paragraph(text):
    return f"<hp:p><hp:run><hp:t>{escape(text)}</hp:t></hp:run></hp:p>"


def hwpx(title, text):
    metadata = (
        '<opf:package xmlns:opf="http://www.idpf.org/2007/opf/"><opf:metadata>'
        f'<opf:title>{escape(title)}</opf:title><opf:meta name="CreatedDate">{DAY}T00:30:00Z'
        "</opf:meta></opf:metadata></opf:package>"
    )
    section = hwpx_section("".join(map(hwpx_paragraph, _paragraphs(text))))
    parts = {"Contents/content.hpf": metadata, "Contents/section0.xml": section}
    return zipped({"mimetype": "application/hwp+zip", **parts})


def hwp_of(records, flags=1, title=""):
    """An OLE container of 4,096-byte sectors, with a header, a summary and one section."""
    sector, end, free = 4096, 0xFFFFFFFE, 0xFFFFFFFF
    header = b"HWP Document File".ljust(32, b"\0") + struct.pack("<II", 0x05000300, flags)
    section = zlib.compress(records, wbits=-15)
    written = f"{title}\0".encode("utf-16-le")
    summary = struct.pack("<H42x7I", 0xFFFE, 48, 0, 1, 2, 16, 31, len(written) // 2)
    count = len(section) // sector + 1
    tables = (count + 3) // 1023 + 1

    def entry(name, kind, right=free, child=free, start=end, size=0):
        name = f"{name}\0".encode("utf-16-le")
        return struct.pack(
            "<64sHBBIII36xIQ", name, len(name), kind, 1, free, right, child, start, size
        )

    directory = (
        entry("Root Entry", 5, child=1)
        + entry("BodyText", 1, right=2, child=3)
        + entry("FileHeader", 2, right=4, start=1, size=sector)
        + entry("Section0", 2, start=3, size=count * sector)
        + entry("\x05HwpSummaryInformation", 2, start=2, size=sector)
    )
    chain = [end, end, end, *range(4, count + 3), end, *[0xFFFFFFFD] * tables]
    places = range(count + 3, count + 3 + tables)
    start = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x9I", 0x3E, 4, 0xFFFE, 12, 6, 1, tables, 0, 0, sector, end, 0, end, 0
    )
    start += struct.pack(f"<{tables}I", *places).ljust(436, b"\xff")
    return (
        b"".join(
            part.ljust(sector, b"\0") for part in (start, directory, header, summary + written)
        )
        + section.ljust(count * sector, b"\0")
        + struct.pack(f"<{len(chain)}I", *chain).ljust(tables * sector, b"\xff")
    )


def hwp(title, text):
    def record(tag, level, payload):
        return struct.pack("<II", tag | level << 10 | 0xFFF << 20, len(payload)) + payload

    return hwp_of(
        b"".join(
            record(66, 0, bytes(22)) + record(67, 1, f"{paragraph}\r".encode("utf-16-le"))
            for paragraph in [title, *_paragraphs(text)]
        ),
        title=title,
    )


def eml(title, text):
    message = EmailMessage()
    message["From"], message["Subject"] = "The Desk <desk@example.org>", title
    message["Date"] = "Wed, 04 Mar 2026 09:30:00 +0900"
    message["Message-ID"] = f"<{_number(title, text)}@example.org>"
    message.set_content(wrapped(text))
    return message.as_bytes()


# The files that follow hold one record each; joined, they make a collection.


def mbox(title, text):
    message = eml(title, text).replace(b"\nFrom ", b"\n>From ")
    return b"From desk@example.org Wed Mar  4 00:30:00 2026\n" + message + b"\n"


def reuters(title, text):
    body = wrapped(escape(text), 62).replace("\n\n", "\n    ")
    return (
        f'<REUTERS TOPICS="YES" NEWID="{_number(title, text)}">\n'
        "<DATE> 4-MAR-2026 09:30:00.00</DATE>\n<TOPICS><D>trade</D></TOPICS>\n"
        f"<TEXT>&#2;\n<TITLE>{escape(title)}</TITLE>\n<BODY>{body}\n&#3;</BODY></TEXT>\n</REUTERS>\n"
    ).encode()


def trec(title, text):
    return (
        f"<DOC>\n<DOCNO> S-{_number(title, text)} </DOCNO>\n<DATE>{DAY}</DATE>\n"
        f"<HEADLINE>{escape(title)}</HEADLINE>\n<TEXT>\n{wrapped(escape(text))}\n</TEXT>\n</DOC>\n"
    ).encode()


def marked(title, text):
    return (
        f"<id>{_number(title, text)}\n<title>{escape(title)}\n<contents>\n{escape(text)}\n"
    ).encode()


DOCUMENTS = {".txt": txt, ".md": markdown, ".html": html, ".pdf": pdf, ".docx": docx}
DOCUMENTS |= {".hwp": hwp, ".hwpx": hwpx, ".eml": eml}
COLLECTIONS = {".mbox": mbox, ".sgm": reuters, ".trec": trec, ".txt": marked}
