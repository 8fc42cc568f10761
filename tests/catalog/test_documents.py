import io
import json
import random
import re
import subprocess
import sys

import pytest

from catalog.intake.documents import READERS, is_json_feed
from catalog.intake.documents.html import article
from catalog.intake.errors import BadFile
from engine.text.analysis import analyse
from engine.text.tokens import Text
from tests import files, shared
from tests.files import rows

STORIES = {
    "Harbour reopens": "The harbour reopened on Monday after a week of storms, and the first ships"
    " were unloaded before noon, the director of the port told reporters & traders.",
    "Гавань снова открыта": "Гавань открылась в понедельник после недели штормов, и первые суда"
    " разгрузили ещё до полудня, сообщил журналистам директор порта.",
    "항구 다시 열려": "일주일 동안 이어진 폭풍이 지나가자 항구가 월요일에 다시 문을 열었고 첫"
    " 배들은 정오가 되기 전에 짐을 모두 내렸다고 항만 책임자가 기자들에게 밝혔다.",
    "港口重新开放": "持续一周的风暴过后，港口于星期一重新开放，首批船只在中午之前就"
    "卸完了货物，港口负责人对记者表示，积压的集装箱将在本周之内全部运出，"
    "渔船也可以照常出海作业，码头的修复工作已经开始。",
}
TITLE, TEXT = next(iter(STORIES.items()))
MAKERS = [*files.DOCUMENTS.items(), *files.COLLECTIONS.items()]


def one(name, content, encoding=None):
    (row,) = rows(name, content if isinstance(content, bytes) else content.encode(), encoding)
    return row


@pytest.mark.parametrize(("suffix", "make"), MAKERS)
@pytest.mark.parametrize("title", STORIES)
def test_every_format_gives_back_its_title_and_paragraphs(suffix, make, title):
    paragraphs = [STORIES[title], STORIES[title][3:].lstrip()]
    row = one(f"a{suffix}", make(title, "\n\n".join(paragraphs)))
    assert (row["title"], re.split("\n+", row["text"])) == (title, paragraphs)


@pytest.mark.parametrize("suffix", READERS)
def test_an_empty_file_is_refused(suffix):
    with pytest.raises(BadFile, match="empty"):
        rows(f"a{suffix}", b"")


@pytest.mark.parametrize(("suffix", "make"), MAKERS)
def test_a_damaged_file_is_read_or_refused_with_a_cause(suffix, make):
    chance, content, outcomes = random.Random(7), make(TITLE, TEXT), set()
    for _ in range(25):
        damaged = bytearray(content[: chance.choice([None, chance.randrange(len(content))])])
        for at in chance.sample(range(len(damaged)), min(len(damaged), 8)):
            damaged[at] = chance.randrange(256)
        try:
            outcomes.update(type(row).__name__ for row in rows(f"a{suffix}", bytes(damaged)))
        except BadFile:
            outcomes.add("BadFile")
    assert outcomes and outcomes <= {"dict", "BadRow", "BadFile"}


def test_listing_the_formats_loads_no_library():
    script = "import sys, catalog.intake.documents; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=shared.ROOT, text=True)
    assert not {"numpy", "lxml", "trafilatura", "pypdfium2", "syhwp"} & set(loaded.split())


@pytest.mark.parametrize(
    ("line", "published"),
    [
        ("March 4, 2026", "2026-03-04"),
        ("By A. Writer, 4th Mar. 2026", "2026-03-04"),
        ("SEOUL, March 4, 2026 (Wire) - " + TEXT, "2026-03-04"),
        ("2026년 3월 4일", "2026-03-04"),
        ("보도 시점 2026. 3. 4.(수)", "2026-03-04"),
        ("2026年3月4日", "2026-03-04"),
        ("Москва, 4 марта 2026 г.", "2026-03-04"),
        ("04.03.2026", "2026-03-04"),
        ("25/03/2026", "2026-03-25"),
        ("04/03/2026", None),
        ("2026-13-45", None),
        ("It was built on 12 April 1961.", None),
    ],
)
def test_the_date_comes_from_the_first_page_unless_it_is_in_doubt(line, published):
    row = one("a.txt", f"{TITLE}\n\n{line}\n\n{TEXT}")
    assert (row["title"], row.get("published")) == (TITLE, published)


@pytest.mark.parametrize(
    ("stem", "published"),
    [
        ("notes_2026-03-04", "2026-03-04"),
        ("20260304_notes", "2026-03-04"),
        ("회의록 2026.03.04", "2026-03-04"),
        ("order 12026030499", None),
        ("notes 04-03-2026", None),
    ],
)
def test_the_file_name_serves_when_nothing_else_does(stem, published):
    row = one(f"1999-01-01/{stem}.txt", TEXT)
    assert (row["title"], row.get("published")) == (stem.replace("_", " "), published)
    assert row["text"] == TEXT


def test_labelled_lines_are_details_and_other_colons_are_text():
    row = one("a.txt", f"제목: 항구\n날짜: 2026년 3월 4일\n작성자: 김\nNote: {TEXT}")
    assert row == {
        "title": "항구",
        "published": "2026-03-04",
        "author": "김",
        "text": f"Note: {TEXT}",
    }


@pytest.mark.parametrize(
    ("title", "codec"),
    [(TITLE, "utf-16"), ("항구 다시 열려", "cp949"), ("港口重新开放", "gbk")]
    + [("Гавань снова открыта", codec) for codec in ("cp1251", "koi8-r")],
)
def test_text_in_a_legacy_encoding_is_recognised(title, codec):
    content = f"{title}\r\n\r\n{STORIES[title]}\r\n".encode(codec)
    assert one("a.txt", content) == {"title": title, "text": STORIES[title]}


def test_a_chosen_encoding_overrides_the_page_s_own():
    page = '<meta charset="koi8-r"><title>Да</title><p>Нет и да.</p>'.encode("cp1251")
    assert one("a.html", page, "cp1251")["text"] == "Нет и да."


def test_a_binary_file_named_as_text_is_refused():
    with pytest.raises(BadFile, match="not a text file"):
        rows("a.txt", random.Random(1).randbytes(3000))


def test_markdown_loses_its_marks_and_keeps_its_structure():
    row = one(
        "a.md",
        '---\ntitle: "Tides: a guide"\ndate: 2026-03-04\n---\n## High\nSome *bold*\n[words](x).\n\n'
        "- one\n- two\n\n| port | ships |\n|-|-|\n| Busan | 3 |\n\n<script>run()</script>\n",
    )
    assert row == {
        "title": "Tides: a guide",
        "published": "2026-03-04",
        "text": "High\n\nSome bold words.\n\n- one\n- two\n\nport\tships\nBusan\t3",
    }


def test_a_fetched_page_gives_its_article_without_the_menu():
    time = b'<meta property="article:published_time" content="2026-03-04T09:30:00+09:00"><title>'
    row = article(files.html(TITLE, TEXT).replace(b"<title>", time), "https://example.org/a")
    assert (row["title"], row["text"]) == (TITLE, TEXT)
    assert (row["published"], row["url"]) == ("2026-03-04T00:30:00+00:00", "https://example.org/a")


def test_a_page_s_date_that_could_be_either_of_two_is_left_out():
    def dated(day):
        line = f'<p class="date">{day}</p><p>'.encode()
        return article(files.html(TITLE, TEXT).replace(b"<p>", line)).get("published")

    assert (dated("04/03/2026"), dated("25/03/2026")) == (None, "2026-03-25")


def test_a_line_break_in_a_chinese_page_leaves_no_space():
    text = STORIES["港口重新开放"]
    assert article(files.html("港口", f"{text[:20]}\n  {text[20:]}"))["text"] == text


def test_a_short_page_keeps_its_list_and_table():
    page = b"<nav>Home</nav><h1>Memo</h1><ul><li>a b<li>c</ul><table><tr><td>x<td>y</table>"
    assert article(page) == {"title": "Memo", "text": "- a b\n- c\n\nx\ty"}


def test_a_page_without_text_is_refused():
    with pytest.raises(BadFile, match="no text"):
        article(b"<html><body><script>draw()</script><img src='a.png'></body></html>")


def test_a_saved_feed_gives_its_entries():
    entry = f"<entry><id>a1</id><title>{TITLE}</title><content>Ships.</content></entry>"
    row = one("a.xml", f'<feed xmlns="http://www.w3.org/2005/Atom"><id>f</id>{entry}</feed>')
    assert (row["title"], row["text"]) == (TITLE, "Ships.")


def test_a_json_feed_is_told_from_other_json():
    feed = {"items": [{"content_text": "a" * 9000}], "version": "https://jsonfeed.org/version/1.1"}
    assert is_json_feed(io.BytesIO(json.dumps(feed).encode()))
    assert not is_json_feed(io.BytesIO(json.dumps(feed | {"version": "1"}).encode()))


def language(row):
    return analyse([Text(text=row["text"])])[0].language


def _shingles(text):
    letters = re.sub(r"\W", "", text)
    return {letters[at : at + 5] for at in range(len(letters) - 4)}


@pytest.mark.parametrize(
    ("page", "title", "day"),
    [
        ("en-bbc.com-70cb2d", "Taylor Swift is allowed to play her music", "2019-11-19"),
        ("en-phys.org-e1c702", "Hibernating astronauts would need", "2019-11-18"),
        ("en-reuters.com-57d46c", "Oversupply angst drags oil lower", "2019-11-19"),
        ("en-theguardian.com-5fa315", "The Guardian view on Hong Kong", "2019-11-18"),
        ("ko-donga", "[CEO&]창의적 열정과 소통", "2013-10-24"),
        ("ko-entermedia.co.kr-0ec95c", "엘제이-류화영 진흙탕 싸움", "2018-08-25"),
        ("ru-vse-diety.com-ff0f95", "Диета Аткинса", ""),
        ("ru-wday.ru-3c6d33", "Самые популярные кулинарные блоги", "2018-09-24"),
        ("zh-bbc", "港特首梁振英就住宅违建事件道歉", "2012-12-10"),
    ],
)
def test_a_real_page_gives_its_article(page, title, day):
    expected = json.loads(files.real(f"pages/{page}.json"))
    row = one("a.html", files.real(f"pages/{page}.html"))
    found, wanted = _shingles(row["text"]), _shingles(expected["text"])
    assert len(found & wanted) > 0.9 * len(wanted)
    assert expected["gold"] != "full" or len(found & wanted) > 0.9 * len(found)
    assert row["title"].startswith(title) and row.get("published", "")[:10] == day
    assert language(row) == expected["language"]


def test_a_real_chinese_text_gives_its_labelled_details_and_whole_paragraphs():
    row = one("a.txt", files.real("documents/fudan-gbk.txt"))
    assert (row["title"], row["published"]) == ("岭南文化研究蓬勃展开", "1996-04-20")
    assert row["text"].startswith("最近，") and "岭南文化研讨会" in row["text"].split("\n")[0]
    assert row["text"].count("\n") == 11 and language(row) == "zh"
