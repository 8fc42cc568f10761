import gzip
import json
import random
import zipfile
from datetime import datetime
from io import BytesIO
from xml.sax.saxutils import escape

import pytest
from xlsxwriter import Workbook

from catalog.export.formats import WRITERS
from catalog.intake import json_files, tables
from tests.catalog.test_import import content, counts
from tests.desk import Desk

HEADER = ["ID", "Заголовок", "正文", "일자", "Categories"]
ROWS = [
    ["1", "Rates stay", "The bank held rates.", "2026-03-04", "Economy; Politics"],
    ["2", "Cup final", "The home side won.", "2026-03-25", "Sport"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [[*row[:3], f"{row[3]}T00:00:00+00:00", row[4].split("; ")] for row in ROWS]


def xlsx(**sheets):
    with Workbook(file := BytesIO(), {"default_date_format": "d/m/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return file.getvalue()


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    cells = ("".join(cell.format(escape(one)) for one in row) for row in rows)
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{one}="{urn}:{one}:1.0"' for one in ("office", "table", "text"))
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="News">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


TYPED = [[int(row[0]), *row[1:3], datetime.fromisoformat(row[3]), row[4]] for row in ROWS]
SAVED = {
    "plain.xlsx": xlsx(news=[HEADER, *ROWS]),
    "typed.xlsx": xlsx(news=[[], ["March"], [], *([None, *row] for row in [HEADER, *TYPED])]),
    "sheets.xlsx": xlsx(
        notes=[["Title", "March"], ["By", "Kim"]], a=[HEADER, ROWS[0]], b=[HEADER, ROWS[1]], c=[]
    ),
    "plain.ods": ods([HEADER, *ROWS]),
    "array.json": json.dumps(RECORDS, indent=2),
    "utf16.json": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "wrapped.json": json.dumps({"title": "March", "by": [{"a": 1}], "data": {"items": RECORDS}}),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "array.jsonl": json.dumps(RECORDS, indent=2),
    "commas.jsonl": "```json\n" + "".join(f"{json.dumps(one)},\n" for one in RECORDS) + "```",
    "pasted.csv": "\n".join(["```csv", *map(",".join, [HEADER, *ROWS]), "```"]),
    "packed.json.gz": gzip.compress(json.dumps(RECORDS).encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_kind_of_table_gives_the_same_documents(desk, name):
    assert counts(desk.load(SAVED[name], name)) == [2, 0, 0, 0]
    assert content(desk) == EXPECTED


def test_an_exported_workbook_comes_back_with_its_longest_text(desk):
    desk.load([{"id": "a", "title": "=1+1", "text": "word " * 20_000 + "end"}])
    WRITERS["xlsx"](desk.corpus, file := BytesIO(), None)
    (other := Desk("other")).load(file.getvalue(), "a.xlsx")
    assert content(other) == content(desk) and not other.document("a").metadata


def test_a_bad_row_of_a_workbook_is_named_by_its_sheet_and_row(desk):
    job = desk.load(xlsx(a=[HEADER, ROWS[0]], b=[[], HEADER, [3, "A", "", "soon"]]), "a.xlsx")
    assert job.result["refusals"][0][2:] == ["a.xlsx", "sheet b, row 3"]
    assert "is damaged" in desk.load(SAVED["plain.xlsx"][:500], "a.xlsx").error


def test_one_json_object_is_one_document_whatever_lists_it_has(desk):
    post = {"comments": [{"text": "First!"}], "title": "A", "text": "B", "source": {"name": "C"}}
    desk.load(json.dumps(post), "a.json")
    assert [(row["title"], row["source"]) for row in desk.export().values()] == [("A", "C")]


def test_json_that_breaks_off_keeps_the_records_before_the_break(desk):
    job = desk.load('[{"title": "A"},\n7,\n{"title": "cu', "a.json")
    assert counts(job) == [1, 0, 0, 1] and "not JSON from line 3 on" in job.error


@pytest.mark.parametrize("seed", range(20))
def test_json_is_read_alike_wherever_its_blocks_end(monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(json_files, "BLOCK", chance.randint(1, 40))
    values = [1.5e-7, 12345, None, True, '"]},\\', "한글", [1, {"a": []}]]
    records = [{"title": "x" * chance.randint(1, 30), "n": chance.choice(values)} for _ in range(9)]
    wrapped = {"took": 1.25e-9, "items": records, "total": 123456}
    text = json.dumps(chance.choice([records, wrapped]), indent=chance.choice([None, 1]))
    rows = json_files.read_json(BytesIO(text.encode()), tables.Layout().header)
    assert [cells for _, cells in rows] == records


TEXTS = ["The bank held rates, as expected", "The home side won", "Rain, wind, and hail are due"]


@pytest.mark.parametrize("heading", [[], ["Meldung"], ["0"], [""]])
def test_a_single_column_is_the_text_whatever_its_name(desk, heading):
    cells = heading + TEXTS
    assert counts(desk.load("\n".join(cells), "a.csv")) == [3, 0, 0, 0]
    assert counts(desk.load(xlsx(a=[[cell] for cell in cells]), "a.xlsx")) == [0, 0, 3, 0]
    assert [row["text"] for row in desk.export().values()] == TEXTS


def test_a_single_column_of_numbers_is_no_text(desk):
    assert "no column is named" in desk.load("Price\n12\n15\n19\n", "a.csv").error


def test_keywords_serve_as_the_text_but_replace_no_body(desk):
    desk.load('id,제목,키워드\n1,금리 동결,"한국은행,금리"\n', "a.csv")
    assert desk.document("1").text == "한국은행, 금리" and desk.search("한국은행") == ["1"]
    desk.load([{"id": "1", "키워드": "물가"}])
    assert desk.document("1").text == "물가"
    desk.load([{"id": "1", "text": "본문"}, {"id": "1", "키워드": "환율"}])
    assert desk.document("1").text == "본문"


def test_columns_are_assigned_by_name_or_number(desk):
    table = "Report\nid,Kopf,title,date\n1,Rates stay,Dr,soon\n"
    desk.load(table, "a.csv", columns={"title": "kopf", "published": ""})
    assert desk.document("1").title == "Rates stay"
    assert desk.document("1").metadata == {"imported_title": "Dr", "imported_date": "soon"}
    desk.load("2;Cup final\n3;Rain\n", "a.csv", columns={"id": "1", "text": "2"}, has_header=False)
    assert [desk.document(key).text for key in "23"] == ["Cup final", "Rain"]
    assert "no column 'Leib', only id" in desk.load(table, "a.csv", columns={"text": "Leib"}).error


def test_rows_that_share_a_url_or_a_headline_never_overwrite_each_other(desk):
    shared = "title,url\nBudget is late again,https://a.org/\nHarbour must reopen,https://a.org/\n"
    job = desk.load(shared + "Budget is late again: minister,https://a.org/\n", "a.csv")
    assert counts(job) == [1, 1, 0, 1] and "same URL" in str(job.result)
    job = desk.load("title,summary\nEditorial,Budget is late\nEditorial,Harbour opens\n", "b.csv")
    assert counts(job) == [2, 0, 0, 0]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["25.03.04", "25.03.05", "25.03.28."], ["2025-03-04", "2025-03-05", "2025-03-28"]),
        (["04.03.25", "05.03.25"], ["2025-03-04", "2025-03-05"]),
        (["2019.03", "2019년 4월", "2019年5月"], ["2019-03-01", "2019-04-01", "2019-05-01"]),
        (["24.03.04"], []),
    ],
)
def test_short_dates_are_read_as_their_column_suggests_or_asked_about(desk, written, expected):
    job = desk.load([{"title": date, "date": date} for date in written])
    assert sorted(row["published"][:10] for row in desk.export().values()) == expected
    assert ("year-first" in job.error) == (not expected)


def test_a_sheet_without_an_optional_column_is_read_too(desk):
    with Workbook(file := BytesIO()) as book:
        for rows in (
            [["Title", "Text", "Category"], ["A", "a", "X"]],
            [["Title", "Text"], ["B", "b"]],
        ):
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    assert counts(desk.load(file.getvalue(), "a.xlsx"))[0] == 2


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_a_number_too_large_for_a_database_counts_as_empty(desk, name):
    desk.load('{"id": 1, "title": "A", "huge": 1e999, "score": 0.5}', name)
    assert "huge" not in desk.export()[1] and desk.export()[1]["score"] == 0.5


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        *((f"a.{suffix}", b"") for suffix in ("jsonl", "json", "csv", "xlsx", "txt")),
        ("a.jsonl", b"\xef\xbb\xbf\r\n\r\n"),
        ("a.ndjson.gz", gzip.compress(b"", mtime=0)),
    ],
)
def test_an_empty_file_is_refused(desk, name, saved):
    assert desk.load(saved, name).error == f"{name}: it is empty."
