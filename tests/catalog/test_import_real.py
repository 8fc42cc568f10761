"""Files as their authors saved them. test_documents.py checks the pages' whole texts."""

import json
from collections import Counter

import pytest

from portal.management.verb import run_job
from tests.catalog.test_import import counts
from tests.files import real
from tests.shared import public


def languages(desk):
    return Counter(desk.corpus.documents.values_list("analysis__language", flat=True))


@pytest.mark.parametrize(
    ("name", "count", "language", "day", "words"),
    [
        ("tables/bigkinds_export.xlsx", 31, "ko", "2020-01-31", "한반도, 긴장, 북한"),
        ("tables/lenta_one_column_bom.csv", 200, "ru", "None", "Министр финансов Украины"),
        ("tables/wikinews_2019.csv", 171, "en", "2019-01-04", "\nAn apartment building collapsed"),
        ("documents/fudan-gbk.txt", 1, "zh", "1996-04-20", "岭南文化"),
        ("documents/reut2-021.sgm", 578, "en", "1987-10-19", ""),
    ],
)
def test_a_real_file_gives_its_documents(desk, name, count, language, day, words):
    assert counts(desk.load(real(name), name)) == [count, 0, 0, 0]
    first = desk.corpus.documents.order_by("pk").first()
    assert str(first.published)[:10] == day and words in first.text
    assert languages(desk) == {language: count}


def test_a_korean_export_in_cp949_gives_each_headline_once(desk):
    content = real("tables/bigkinds_headlines_cp949.csv")
    job = run_job(desk.start(content, "headlines.csv"), advance=False)
    assert counts(job) == [16_098, 0, 614, 0]  # 614 rows repeat an earlier one
    second = desk.corpus.documents.order_by("pk")[1]
    assert second.title == "[연예가 하이스쿨] 2018 연예대상 연기대상 점치기"
    assert (second.source, str(second.published)[:10]) == ("경향신문", "2018-12-31")


def test_real_pages_are_one_document_each_in_their_language(desk):
    pages = sorted(public("files/pages").glob("*.html"))
    for page in pages:
        run_job(desk.start(page.read_bytes(), page.name), advance=False)
    desk.advance()
    found = desk.corpus.documents.values_list("originals__name", "analysis__language")
    assert dict(found) == {
        page.name: json.loads(page.with_suffix(".json").read_bytes())["language"] for page in pages
    }
