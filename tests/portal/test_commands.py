from math import hypot

from tests.news import FINANCE, about, labelled, overnight


def test_import_train_search_and_export_need_no_server(galpi):
    file = galpi.file([*labelled(), *overnight(), {"id": 7, "text": about(FINANCE, 100)}])
    assert galpi.run("import", file, "--corpus", "뉴스")[0]["added"] == 29
    assert galpi.run("train", "--corpus", "뉴스")[0]["examples"] == 24
    queries = galpi.file([{"id": 1, "query": "dockers exporters"}], "queries.jsonl")
    found = galpi.run("search", "--queries", queries, "--corpus", "뉴스")
    assert found == [{"id": 1, "results": ["strike", "more"]}]
    rows = {row["id"]: row for row in galpi.run("export", "--corpus", "뉴스")}
    assert rows[7]["filed"] == ["Economy/Finance"]
    assert galpi.run("corpus", "뉴스", "--time-zone", "Asia/Seoul")[0]["documents"] == 29


def test_the_files_of_a_folder_are_taken_by_date_together(galpi):
    (galpi.folder / "news").mkdir()
    galpi.file(overnight()[1:], "news/a.jsonl")
    galpi.file(overnight()[:1], "news/b.jsonl")
    assert [row["added"] for row in galpi.run("import", "news")] == [3, 1]
    assert [row["duplicate_of"] for row in galpi.run("export")] == [None, "strike", None, None]


def test_textbook_search_gives_the_numbers_of_a_hand_calculation(galpi):
    texts = ["gold fire", "silver silver truck", "gold truck"]
    galpi.run("import", galpi.file({"id": at, "text": text} for at, text in enumerate(texts)))
    (found,) = galpi.run("search", "silver truck", "--preset", "textbook", "--idf", "ratio")
    query = (3, 1.5)  # N/df of silver and of truck
    cosines = [(6 * 3 + 1.5 * 1.5) / hypot(6, 1.5), 1.5 * 1.5 / hypot(1.5, 1.5)]
    assert found["results"] == [1, 2]
    assert found["scores"] == [round(cosine / hypot(*query), 4) for cosine in cosines]


def test_bad_input_gets_one_sentence_and_a_failing_status(galpi):
    file = galpi.file([{"title": "Fine"}, {"title": "Bad", "published": "soon"}])
    for arguments, cause in [
        (["export"], "no corpus named 'main'"),
        (["import", "absent.csv"], "absent.csv: there is no such file"),
        (["import", file], "rows.jsonl, line 2: 'soon' is not a date"),
        (["search", "(rates"], "bracket is not closed"),
        (["corpus", "main", "--time-zone", "Mars"], "Give a time zone"),
    ]:
        status, _, messages = galpi.attempt_afresh(*arguments)
        assert status == 1 and cause in messages and messages.count("\n") == 1, messages
