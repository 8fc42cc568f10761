"""Numbers, lists and missing values as spreadsheets and pandas write them."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from catalog.clicks.importing import import_log
from catalog.clicks.models import Click
from catalog.intake.adopting import Adoption
from catalog.intake.taxonomies import read_taxonomy
from catalog.taxonomy.draft import Draft
from catalog.taxonomy.tree import Tree
from tests.catalog.test_import import counts


def titles(desk):
    return {key: row["title"] for key, row in desk.export().items()}


@pytest.mark.parametrize(
    ("written", "read"),
    [("1,200", [1200]), ("1\xa0200", [1200]), ("1200.0", [1200]), ("1.200", []), ("1,2", [])],
)
def test_a_count_of_clicks_is_read_or_refused_but_never_guessed(desk, written, read):
    log = f"query;url;clicks\ncomet;https://example.org/comet;{written}\n".encode()
    report = import_log(desk.corpus, "log.csv", BytesIO(log))
    assert list(Click.objects.values_list("imported", flat=True)) == read
    assert report["refused"] == 1 - len(read)


@pytest.mark.parametrize("column", ["id", "code"])
def test_a_parent_written_with_a_decimal_point_is_found(desk, column):
    table = f"{column},name,parent\n100,Economy,\n110,Trade,100.0\n".encode()
    draft = Draft(Tree(desk.corpus))
    assert Adoption(draft, read_taxonomy("tree.csv", BytesIO(table))).run() == []
    assert list(draft.paths().values()) == ["Economy", "Economy/Trade"]


@pytest.mark.parametrize(("first", "second"), [("101", "101.0"), ("101.0", "101")])
def test_an_id_with_and_without_a_decimal_point_is_one_document(desk, first, second):
    desk.load(f"id,title\n{first},Old\n", "a.csv")
    assert counts(desk.load(f"id,title\n{second},New\n", "a.csv")) == [0, 1, 0, 0]
    assert counts(desk.load(f'{{"id": {second}, "title": "New"}}')) == [0, 0, 1, 0]
    assert counts(desk.load(f"id,title\n{first},Newer\n", "a.csv")) == [0, 1, 0, 0]
    assert titles(desk) == {first: "Newer"}


def test_so_it_is_in_two_tables_of_one_archive(desk):
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("monday.csv", "id,title\n101.0,Old\n")
        archive.writestr("tuesday.jsonl", '{"id": 101, "title": "New"}')
    assert counts(desk.load(file.getvalue(), "week.zip")) == [1, 1, 0, 0]
    assert titles(desk) == {"101.0": "New"}


def test_ids_that_only_have_the_same_value_stay_apart(desk):
    desk.load([{"id": key, "title": key} for key in ("1", "1.1", "7", "20")])
    keys = ("1", "1.0", "1.10", "007", "07.0", "20.00")
    assert counts(desk.load([{"id": key, "title": key} for key in keys])) == [5, 0, 1, 0]
    desk.load([{"id": "1.0", "title": "New"}])
    assert (titles(desk)["1"], titles(desk)["1.0"]) == ("1", "New")


def test_a_bulletin_is_not_added_again_under_an_id_with_a_point(desk):
    desk.corpus.bulletins.create(key="101", title="", text="Old. Older.")
    desk.load('{"id": 101.0, "text": "The harbour has reopened."}')
    assert list(desk.export()) == ["101"] and not desk.corpus.bulletins.exists()


def test_a_click_finds_a_document_whose_id_has_gained_a_point(desk):
    desk.load([{"id": 101, "title": "Comet"}])
    import_log(desk.corpus, "log.csv", BytesIO(b"query,document\ncomet,101.0\n"))
    assert Click.objects.get().document == desk.document("101")


def test_a_label_finds_a_category_whose_code_has_gained_a_point(desk):
    category = Tree(desk.corpus).ensure("Economy")
    category.code = "100"
    category.save()
    desk.load("id,title,category\n1,A,100.0\n2,B,\n", "a.csv")
    assert desk.export()["1"]["categories"] == ["Economy"]


@pytest.mark.parametrize("key", ["1.23457E+17", "1,23457E+17", "1E+15"])
def test_ids_that_excel_has_rounded_are_refused(desk, key):
    job = desk.load(f"id;title\n{key};Rates stay\n{key};Cup final\n12E5;Rain\n", "a.csv")
    assert counts(job) == [1, 0, 0, 2] and "rounded its id" in job.result["refusals"][0][1]
    desk.corpus.documents.update(key=key)
    assert counts(desk.load(f"id;title\n{key};Hail\n", "a.csv")) == [0, 1, 0, 0]


@pytest.mark.parametrize("missing", ["NA", "NULL", "#N/A"])
def test_rows_whose_ids_are_missing_never_overwrite_each_other(desk, missing):
    job = desk.load(f"id,title\n{missing},Budget is late\n{missing},Harbour reopens\n", "a.csv")
    assert counts(job) == [1, 0, 0, 1] and titles(desk) == {missing: "Budget is late"}


@pytest.mark.parametrize("missing", ["NA", "NaT", "NULL", "#Н/Д"])
def test_a_missing_date_leaves_a_document_undated(desk, missing):
    desk.load(f"id,title,date\n1,A,{missing}\n", "a.csv")
    assert desk.export()["1"]["published"] is None


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        *((missing, []) for missing in ("#N/A", "N/A", "nan", "NULL")),
        ("NA", ["NA"]),
        (str(["Sport", "Women's rights"]), ["Sport", "Women's rights"]),
        ("['Arts' 'Sport']", ["Arts", "Sport"]),
        ("[1, 2]", ["1", "2"]),
        ("[2020] Budget", ["[2020] Budget"]),
    ],
)
def test_labels_are_read_as_pandas_and_databases_write_them(desk, cell, labels):
    desk.load(f"id\ttitle\tlabels\n1\tA\t{cell}\n", "a.tsv")
    row = desk.export()["1"]
    assert (row["categories"], row["complete"]) == (labels, bool(labels))


@pytest.mark.parametrize(("yes", "no"), [("ИСТИНА", "ЛОЖЬ"), ("1.0", "0.0"), ("예", "아니요")])
def test_yes_and_no_are_read_as_spreadsheets_write_them(desk, yes, no):
    desk.load(f"id,title,category,complete\n1,A,X,{yes}\n2,B,X,{no}\n", "a.csv")
    assert [row["complete"] for row in desk.export().values()] == [True, False]
    table = f"name,retired\nA,{yes}\nB,{no}\nC,NULL\nD,2020-01-01\n".encode()
    concepts = read_taxonomy("tree.csv", BytesIO(table)).concepts
    assert [concept.is_retired for concept in concepts] == [True, False, False, True]


@pytest.mark.parametrize(
    ("written", "day"), [(541_382_400_000, "1987-02-27"), (1_772_582_400_000.0, "2026-03-04")]
)
def test_a_date_is_read_in_the_milliseconds_that_pandas_writes(desk, written, day):
    desk.load([{"id": 1, "title": "A", "date": written}])
    assert desk.export()[1]["published"][:10] == day


@pytest.mark.parametrize(
    "saved", ['{"title": {"0": "A", "1": "B"}}', '{"columns": ["title"], "data": [["A"], ["B"]]}']
)
def test_json_that_pandas_saved_by_column_says_how_to_save_it(desk, saved):
    assert 'use orient="records"' in desk.load(saved, "a.json").error
