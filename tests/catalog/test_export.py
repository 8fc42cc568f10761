import csv
import io
import zipfile

import pytest

from catalog.export.formats import WRITERS
from catalog.jobs.running import finish
from tests.desk import Desk
from tests.news import labelled, overnight

AWKWARD = {
    "id": "=1+1",
    "title": "=HYPERLINK(1)",
    "text": "'=already quoted",
    "categories": ["a; b", "c, d"],
    "rejected": ["NULL"],
    "complete": False,
    "topic": "mine",
    "desk": "@night",
    "@timestamp": "noon",
}


def written(desk, kind):
    file = io.BytesIO()
    WRITERS[kind](desk.corpus, file, None)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
def test_an_export_imports_again_with_the_same_documents_and_labels(desk, kind):
    def essence(rows):
        made = ("filed", "suggested", "event", "topic", "novelty")
        return {key: {k: v for k, v in row.items() if k not in made} for key, row in rows.items()}

    desk.load([*overnight(), *labelled(), AWKWARD])
    desk.train()
    other = Desk("other")
    other.load(written(desk, kind), f"export.{kind}")
    assert essence(other.export()) == essence(desk.export())
    assert other.export()["=1+1"]["imported_topic"] == "mine"
    assert desk.load(written(desk, kind), f"export.{kind}").result["updated"] == 0


def test_no_cell_of_a_table_becomes_a_formula(desk):
    desk.load([AWKWARD])
    (row,) = csv.DictReader(io.StringIO(written(desk, "csv").decode("utf-8-sig")))
    assert (row["title"], row["desk"]) == ("'=HYPERLINK(1)", "'@night")


def test_a_workbook_holds_no_formula_and_all_of_a_long_text(desk):
    desk.load([AWKWARD | {"text": "word " * 10_000 + "end"}])
    sheet = zipfile.ZipFile(io.BytesIO(written(desk, "xlsx"))).read("xl/worksheets/sheet1.xml")
    assert b"<t>=HYPERLINK(1)</t>" in sheet and b"<f>" not in sheet
    assert b"word end</t>" in sheet


@pytest.mark.parametrize(
    "text",
    ["😀" + "a" * 40_000, "😀" * 40_000, "a" * 32_766, "a" * 32_767, "a" * 65_534],
    ids=lambda text: f"{text[0]}{len(text)}",
)
def test_long_texts_come_back_whole_from_a_workbook(desk, text):
    note = "b" * 40_000
    finish(desk.start([{"id": "1", "text": text, "note": note}]))
    other = Desk("other")
    finish(other.start(written(desk, "xlsx"), "export.xlsx"))
    assert (other.document("1").text, other.document("1").metadata) == (text, {"note": note})
