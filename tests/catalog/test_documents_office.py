import io
import zipfile
from datetime import UTC, datetime

import docx
import pytest

from catalog.intake.documents import hwp, packages
from catalog.intake.errors import BadFile
from tests import files
from tests.files import hwpx_paragraph, hwpx_section, rows, zipped


def saved(document):
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def test_a_word_table_stays_in_its_place_and_the_running_head_stays_out():
    document = docx.Document()
    document.core_properties.title = "Ports"
    document.core_properties.created = datetime(2026, 3, 4, 9, 30, tzinfo=UTC)
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.add_paragraph("Before.").paragraph_format.tab_stops.add_tab_stop(100)
    for line, cells in zip(document.add_table(2, 2).rows, ["port ships", "Busan 3"], strict=True):
        line.cells[0].text, line.cells[1].text = cells.split()
    document.add_paragraph("After.")
    assert rows("a.docx", saved(document)) == [
        {
            "title": "Ports",
            "published": "2026-03-04T09:30:00+00:00",
            "text": "Before.\n\nport\tships\nBusan\t3\n\nAfter.",
        }
    ]


def test_the_date_of_a_template_gives_way_to_the_file_name():
    assert rows("a 2026-03-04.docx", files.docx("Ports", "Ships."))[0]["published"] == "2026-03-04"


def test_hwpx_sections_are_read_in_order_with_their_tables():
    cells = "".join(f"<hp:tc>{hwpx_paragraph(text)}</hp:tc>" for text in ("부산", "3"))
    parts = {
        "Contents/section10.xml": hwpx_section(f"<hp:tbl><hp:tr>{cells}</hp:tr></hp:tbl>"),
        "Contents/section2.xml": hwpx_section(hwpx_paragraph("항구가 열렸다.")),
    }
    assert rows("a.hwp", zipped(parts))[0]["text"] == "항구가 열렸다.\n\n부산\t3"


def test_an_hwp_file_gives_its_stated_title_and_rare_characters():
    content = files.hwp("항구가 열렸다.", "𠀀 배")  # a sentence would not be taken for a heading
    assert rows("a.hwpx", content) == [{"title": "항구가 열렸다.", "text": "𠀀 배"}]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", files.hwp_of(b""), "password"),
        ("a.docx", zipped({"a": "b"}), "not a DOCX"),
        ("a.docx", b"Plain words", "not a DOCX"),
        ("a.hwp", files.hwp_of(b"", flags=3), "password"),
        ("a.hwp", files.hwp_of(b""), "no text"),
        ("a.hwp", files.hwp("a", "b")[:5000], "damaged"),
        ("a.hwp", b"HWP Document File V3.00", "Hangul 97"),
        ("a.hwpx", zipped({"META-INF/manifest.xml": "<m><encryption-data/></m>"}), "password"),
        ("a.hwpx", zipped({"Contents/section0.xml": "<sec><p>"}), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(name, content, cause):
    with pytest.raises(BadFile, match=cause):
        rows(name, content)


def test_an_entity_never_reads_another_file(tmp_path):
    (tmp_path / "other").write_text("private")
    declaration = f'<!DOCTYPE p [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    with pytest.raises(BadFile, match="DTD"):
        rows("a.hwpx", zipped({"Contents/section0.xml": declaration + "<p><t>&e;</t></p>"}))


def test_text_that_unpacks_past_the_limit_is_refused():
    with zipfile.ZipFile(io.BytesIO(files.docx("a", "b"))) as package:
        parts = {"_rels/.rels": package.read("_rels/.rels")}
    for name, content in {
        "a.docx": zipped(parts | {"word/document.xml": bytes(packages.MOST_XML + 1)}),
        "a.hwp": files.hwp_of(bytes(hwp.MOST_RECORDS + 1)),
    }.items():
        with pytest.raises(BadFile, match="unpacks to more than"):
            rows(name, content)
