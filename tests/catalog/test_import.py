import gzip
import json

import pytest

from catalog.corpus.models import Role
from catalog.intake.errors import BadFile
from portal.changes import labelling
from tests.desk import Desk
from tests.news import json_lines

TABLE = """id,title,text,published,categories
1,반도체 수출 증가,"정부는 반도체를 지원한다.
수출이 크게 늘었다.",2026-03-04,경제/무역; 정치
2,금리 동결,한국은행이 기준 금리를 그대로 두었다,2026-03-25,경제
"""


def counts(job):
    return [job.result[name] for name in ("added", "updated", "unchanged", "refused")]


def content(desk):
    keys = ("id", "title", "text", "published", "categories")
    return [[row[key] for key in keys] for row in desk.export().values()]


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.encode(),
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.encode("cp949"),
        gzip.compress(TABLE.encode()),
        TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", "\t"),
        TABLE.replace("경제/무역; 정치", '"경제/무역; 정치"').replace(",", ";"),
        TABLE.replace(",", ", "),
        f"Export of 4 March,,\n\n{TABLE},,,,\n\n",
        TABLE.replace("id,title,text,published,categories", "ID,제목,본문,일자, Category "),
        TABLE.replace("2026-03-04", "03/04/2026").replace("2026-03-25", "03/25/2026"),
        TABLE.replace("2026-03-04", "04/03/2026").replace("2026-03-25", "25/03/2026"),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_documents(desk, saved):
    assert counts(desk.load(saved, "news.csv")) == [2, 0, 0, 0]
    first, second = content(desk)
    assert first[:3] == ["1", "반도체 수출 증가", "정부는 반도체를 지원한다.\n수출이 크게 늘었다."]
    assert first[3:] == ["2026-03-04T00:00:00+00:00", ["경제/무역", "정치"]]
    assert second[:3] == ["2", "금리 동결", "한국은행이 기준 금리를 그대로 두었다"]
    assert second[3:] == ["2026-03-25T00:00:00+00:00", ["경제"]]


def test_dates_as_people_write_them_are_read_in_the_corpus_zone(db):
    days = [20181231, "20181231", "31.12.2018", "2018/12/31", "Dec 31, 2018", "2018년 12월 31일"]
    days += ["2018年12月31日", "31 декабря 2018 г.", "2018. 12. 31.", 43465]
    times = ["2018-12-31 14:30", "2018-12-31T05:30Z", "Mon, 31 Dec 2018 00:30:00 EST", 1546234200]
    times += ["2018.12.31. 오후 2:30", "201812311430", "20181231143000"]
    desk = Desk(time_zone="Asia/Seoul")
    desk.load([{"id": at, "title": "x", "published": one} for at, one in enumerate(days + times)])
    found = [desk.export()[at]["published"] for at in range(len(days + times))]
    assert found == ["2018-12-31T00:00:00+09:00"] * 10 + ["2018-12-31T14:30:00+09:00"] * 7


def test_dates_that_fit_both_orders_need_the_setting(desk):
    table = "title,date\nRates,03/04/2026\n"
    assert "03/04/2026 could be day-first or month-first" in desk.load(table, "a.csv").error
    desk.load(table, "a.csv", dates="day-first")
    assert [row["published"][:10] for row in desk.export().values()] == ["2026-04-03"]


def test_one_bad_row_is_named_and_a_second_import_adds_nothing(desk):
    lines = [f"Headline {at},Text {at}{',surplus' * (at == 41)}" for at in range(100)]
    table = "\n".join(["title,text", *lines])
    job = desk.load(table, "a.csv")
    assert counts(job) == [99, 0, 0, 1]
    assert job.result["refusals"] == [[43, "it has 3 fields, and the header has 2"]]
    assert counts(desk.load(table, "a.csv")) == [0, 0, 99, 1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"title": "cut', "not JSON"),
        ("[1]", "not a JSON object"),
        ('{"source": "Wire"}', "neither a title nor a text"),
        ('{"title": ["a"]}', "title is a list"),
        ('{"title": "a", "published": "soon"}', "'soon' is not a date"),
        ('{"title": "a", "published": "March 4"}', "is not a date"),
        ('{"title": "a", "published": "2026-03-04 10:00 CST"}', "CST is unknown or ambiguous"),
        ('{"title": "a", "categories": [{"a": 1}]}', "list of paths"),
        ('{"title": "a", "complete": "maybe"}', "true or false"),
        (json.dumps({"title": "a" * 3000}), "longer than 2,000"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_refused_with_its_cause_and_the_rest_goes_in(desk, line, cause):
    job = desk.load(f'{{"title": "Before"}}\n{line}\n{{"title": "After"}}\n')
    assert counts(job) == [2, 0, 0, 1]
    assert job.result["refusals"][0][0] == 2 and cause in job.result["refusals"][0][1]


def test_a_file_that_breaks_off_keeps_the_rows_before_the_break(desk):
    whole = gzip.compress(json_lines({"id": at, "title": f"Item {at**7}"} for at in range(30_000)))
    job = desk.load(whole[: len(whole) // 10], "a.jsonl.gz")
    assert job.error == "a.jsonl.gz: its gzip data is damaged or cut short."
    assert len(desk.export()) == job.result["added"] > 0
    assert desk.search("title:128") == [2]


@pytest.mark.parametrize("last", ['D,"quoted"', "D,quoted"])
def test_an_unclosed_quotation_mark_costs_one_row(desk, last):
    job = desk.load(f'title,text\n"We win" says coach,"a, b" \nB,"open\nC,plain\n{last}\n', "a.csv")
    assert job.result["refusals"] == [[3, "a quotation mark in it is never closed"]]
    assert [row[1:3] for row in content(desk)] == [
        ['"We win" says coach', "a, b"],
        ["C", "plain"],
        ["D", "quoted"],
    ]


@pytest.mark.parametrize(
    "table",
    [
        "title,tag,kind\nA,x,y\nHow to quote,source,article\n",
        'text\nA\n"B\ntitle, source, date\n"\n',
    ],
)
def test_a_row_that_looks_like_a_header_is_still_a_row(desk, table):
    assert counts(desk.load(table, "a.csv")) == [2, 0, 0, 0]


def test_one_damaged_byte_costs_one_row(desk):
    lines = [f"Новые меры против санкций {at}".encode() for at in range(20)]
    job = desk.load(b"\n".join([b"title", *lines, b"\xff"]), "a.csv")
    assert counts(job) == [20, 0, 0, 1] and len(desk.search("санкции")) == 20


@pytest.mark.parametrize(
    ("dates", "order", "expected"),
    [
        (["10:30 04.03.2026"], None, "2026-03-04T10:30"),
        (["Wed, 04/03/2026"], "day-first", "2026-03-04T00:00"),
        (["03.04.2026", "03.25.2026"], None, "2026-03-04T00:00"),
        (["03.04.2026"], "month-first", "2026-03-04T00:00"),
        (["2026030415"], None, "2026-03-04T15:00"),
        (["2026년 3월 4일 수요일 오후 3시"], None, "2026-03-04T15:00"),
        (["2026年3月4日 星期三 下午3时"], None, "2026-03-04T15:00"),
        (["2026년"], None, "2026-01-01T00:00"),
        (["04.03.2026 10:00 мск"], None, "2026-03-04T07:00"),
        (["01.02.65"], None, "1965-02-01T00:00"),
    ],
)
def test_day_and_month_are_not_confused(desk, dates, order, expected):
    desk.load(
        [{"id": at, "title": "x", "date": date} for at, date in enumerate(dates)], dates=order
    )
    assert desk.export()[0]["published"][:16] == expected


def test_rows_without_ids_keep_their_identity(desk):
    rows = [{"title": title, "url": "N/A", "date": "2026-03-04"} for title in "AB"]
    assert counts(desk.load(rows)) == [2, 0, 0, 0]
    desk.corpus.time_zone = "Asia/Seoul"
    desk.corpus.save()
    assert counts(desk.load(rows)) == [0, 2, 0, 0]


def test_an_empty_cell_clears_what_was_there(desk):
    desk.load("id,title,note\n1,A,wrong\n", "a.csv")
    desk.load("id,title,note\n1,A,\n", "a.csv")
    assert "note" not in desk.export()["1"]


def test_a_table_without_a_title_or_text_column_says_so(desk):
    assert "no column is named title or text" in desk.load("a,b\n1,2\n", "a.csv").error


def test_another_kind_of_file_is_refused_before_it_is_stored(desk):
    with pytest.raises(BadFile, match=r"must end in \.jsonl"):
        desk.start(b"GIF89a", "a.gif")
    assert not desk.corpus.chunks.exists()


def test_rows_are_identified_by_id_then_url_then_content(desk):
    rows = [{"id": "a", "title": "Same"}, {"id": "b", "title": "Same"}, {"title": "No id"}]
    desk.load([*rows, {"url": "https://example.org/1", "title": "Old", "text": "Kept"}])
    job = desk.load([*rows, {"url": "https://example.org/1", "title": "New"}])
    assert counts(job) == [0, 1, 3, 0]
    assert desk.search("new kept") == ["https://example.org/1"]
    assert desk.search("old") == []


def test_characters_that_no_database_takes_are_left_out(desk):
    desk.load(r'{"id": 1, "title": "a\u0000b \ud83d", "note": {"k": "\u0000"}, "text": NaN}')
    assert [desk.export()[1][key] for key in ("title", "note", "text")] == ["ab ?", {"k": ""}, ""]


def test_a_category_cell_is_matched_whole_before_it_is_split(desk):
    table = 'id,title,categories\n1,A,"arts, culture and entertainment"\n2,B,TCP\\/IP|Sport\n'
    desk.load(table, "a.csv")
    found = [row["categories"] for row in desk.export().values()]
    assert found == [["arts, culture and entertainment"], ["TCP\\/IP", "Sport"]]


def test_labels_are_replaced_only_by_a_complete_list(desk):
    def labels(**row):
        desk.load([{"id": 1, "title": "A", **row}])
        return [desk.export()[1][key] for key in ("categories", "rejected", "complete")]

    assert labels(categories=["X"]) == [["X"], [], True]
    assert labels(categories=[]) == [["X"], [], True]
    assert labels(categories=["Y"], rejected=["Z"], complete=False) == [["X", "Y"], ["Z"], False]
    assert labels(categories=["Z"]) == [["Z"], [], True]
    assert desk.search("category:Z") == [1] and desk.search("category:X") == []


def test_repeating_an_import_keeps_an_editors_correction(desk):
    rows = [{"id": 1, "title": "A", "categories": ["X"]}]
    desk.load(rows)
    labelling.label(desk.member(Role.EDITOR), desk.document("1"), desk.category("X"), False)
    desk.load(rows)
    assert desk.export()[1]["rejected"] == ["X"]


def test_each_document_knows_its_import(desk):
    desk.load([{"id": 1, "title": "A"}], "monday.jsonl")
    desk.load([{"id": 2, "title": "B"}], "tuesday.jsonl")
    assert [desk.document(key).origin.name for key in "12"] == ["monday.jsonl", "tuesday.jsonl"]
