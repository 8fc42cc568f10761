import json
import random
import re
from collections import Counter
from datetime import datetime
from io import BytesIO

import pytest

from catalog.export.formats import write_workbook
from catalog.feeds import following, lists
from catalog.intake.errors import BadFile
from catalog.intake.feeds import plain, read, rows_of
from engine.text.analysis import analyse
from engine.text.tokens import Text
from tests.desk import Desk
from tests.feeds import entry, rss
from tests.shared import public

UNDATED = ("aif.ru", "money.rin.ru", "0.91_spec")
LANGUAGES = {"ko-": "ko", "gb2312": "zh", "ru-": "ru", "WINDOWS-1251": "ru", "Daring": "en"}
LANGUAGES |= {"ISO-8859-1": "de", "aktuality": "sk"}  # the Big5 feed mostly quotes English papers


def published_files(are_lists):
    index = json.loads(public("files/feeds.json").read_bytes())
    files = [one for one in index if (one["format"] in ("opml", None)) == are_lists]
    return [(one, public(f"files/feeds/{one['file']}").read_bytes()) for one in files]


def test_published_feeds_give_their_items_with_text_dates_and_language():
    for about, content in published_files(are_lists=False):
        rows, name = rows_of(content), about["file"]
        assert len({row["id"] for row in rows}) == about["entries"], name
        assert not about["title"] or rows[0]["source"] == " ".join(about["title"].split())
        for row in rows:
            assert not re.search(r"\ufffd|&(#\d+|amp|nbsp|quot);|</p>", row["title"] + row["text"])
            if not any(part in name for part in UNDATED):
                assert 2000 < datetime.fromisoformat(row["published"]).year < 2025, name
        for language in (code for part, code in LANGUAGES.items() if part in name):
            found = analyse([Text(row["title"], row["text"]) for row in rows])
            assert Counter(one.language for one in found).most_common(1)[0][0] == language, name


def test_published_lists_load_and_come_back_from_their_export(db):
    for at, (about, content) in enumerate(published_files(are_lists=True)):
        corpus, listed = Desk(f"list-{at}").corpus, lists.read(content)
        report = following.add_all(corpus, listed)
        assert len(listed) == (about["entries"] or len(content.strip().splitlines()) - 1)
        assert (report.added + report.known, report.refusals) == (len(listed), [])
        again = [one for _, one in lists.read(lists.opml("x", corpus.feeds.all()))]
        assert {(one["address"], one["title"], one.get("folder", "")) for one in again} == {
            (feed.address, str(feed), feed.folder) for feed in corpus.feeds.all()
        }


def test_an_encoding_in_the_prolog_and_entities_in_cdata_give_readable_text():
    item = (
        "<item><title><![CDATA[&#1052;&#1080;&#1088;]]></title><description>Ёж</description></item>"
    )
    (row,) = read(rss(item, encoding="windows-1251"), "iso-8859-1").rows()
    assert (row["title"], row["text"]) == ("Мир", "Ёж")


def test_the_servers_encoding_counts_where_the_feed_names_none():
    content = rss(entry("Ёж"), encoding="koi8-r").partition(b"?>")[2]
    assert read(content, "koi8-r").rows()[0]["title"] == "Ёж"


def test_markup_becomes_paragraphs():
    markup = "<p>A <b>bo</b>ld\n move<br>next</p><script>x()</script><ul><li>1 &lt; 2</li></ul>"
    assert plain(markup) == "A bold move\nnext\n\n- 1 < 2"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2026-05-30 12:00", "2026-05-30T12:00:00"),
        ("Sat, 30 May 2026 12:00:00 CST", "2026-05-30T12:00:00"),
        ("Sat, 30 May 2026 12:00:00 UT", "2026-05-30T12:00:00+00:00"),
        ("Сб, 30 May 2026 12:00:00 +0300", "2026-05-30T09:00:00+00:00"),
        ("soon", ""),
    ],
)
def test_a_date_gets_no_zone_that_it_lacks_and_never_costs_the_item(written, expected):
    assert rows_of(rss(entry("A", pubDate=written)))[0]["published"] == expected


def test_only_web_links_are_kept():
    feed = rss(entry("A", link="/a"), entry("B", link="javascript:x()"))
    rows = read(feed).rows(base="https://example.org/rss")
    assert [row["url"] for row in rows] == ["https://example.org/a", ""]


def test_what_is_no_feed_is_refused_and_a_path_is_not_opened(tmp_path):
    (tmp_path / "feed.xml").write_bytes(rss(entry("A")))
    for content in (b"", b"<html><p>Hi", b'{"items": []}', b"{", bytes(tmp_path / "feed.xml")):
        with pytest.raises(BadFile):
            rows_of(content)


def test_ids_tell_items_apart_in_any_order():
    chance = random.Random(0)
    for _ in range(40):
        pick = lambda: chance.choice(["", "http://example.org/a", "http://example.org/b"])  # noqa: E731
        items = sorted({entry(chance.choice("AB"), pick(), guid=pick()) for _ in range(6)})
        ids = [row["id"] for row in rows_of(rss(*items))]
        assert len(set(ids)) == len(items)
        assert [row["id"] for row in rows_of(rss(*reversed(items)))] == ids[::-1]


def test_a_damaged_feed_gives_rows_or_a_cause():
    chance = random.Random(0)
    items = [
        {"id": 1, "title": "A", "content_html": "<p>b", "tags": ["c"], "author": {"name": "d"}}
    ]
    wholes = [
        rss(entry("A", "<p>b &#1052;</p>", guid=1, pubDate="2026-05-30"), head="<ttl>9</ttl>"),
        json.dumps({"version": "https://jsonfeed.org/version/1", "items": items}).encode(),
    ]
    outcomes = set()
    for _ in range(300):
        content = bytearray(chance.choice(wholes))
        at = chance.randrange(len(content))
        content[at : at + chance.randrange(9)] = chance.randbytes(chance.randrange(3))
        try:
            outcomes.add(len(rows_of(bytes(content), categories=True)))
        except BadFile:
            outcomes.add("refused")
    assert {1, "refused"} <= outcomes


def test_an_ill_formed_opml_file_in_another_encoding_loads():
    text = """<?xml version="1.0" encoding="windows-1251"?><opml><body><outline text="Новости">
        <outline text="Наука & жизнь в России" xmlUrl="https://example.org/rss?a=1&copy=2"/>"""
    address = "https://example.org/rss?a=1&copy=2"
    assert lists.read(text.encode("cp1251")) == [
        (1, {"address": address, "title": "Наука & жизнь в России", "folder": "Новости"})
    ]


def test_a_long_opml_file_loads_whole():
    outlines = "".join(f'<outline xmlUrl="https://example.org/{n}"/>' for n in range(3000))
    assert len(lists.read(f"<opml><body>{outlines}</body></opml>".encode())) == 3000


def test_a_table_names_its_bad_rows_and_the_rest_goes_in(desk):
    table = "Name;Feed URL;Time zone\nA;example.org/a;Asia/Seoul\nB;ftp://x;\nC;example.org/c;Mars"
    report = following.add_all(desk.corpus, lists.read(table.encode()))
    assert [line for line, _ in report.refusals] == [3, 4]
    assert list(desk.corpus.feeds.values_list("title", "address", "time_zone")) == [
        ("A", "https://example.org/a", "Asia/Seoul")
    ]
    report = following.add_all(
        desk.corpus, lists.read(b"https://example.org/a\n\nhttp://b.example")
    )
    assert (report.added, report.known) == (1, 1)


def test_a_workbook_lists_feeds():
    file = BytesIO()
    write_workbook(iter([["Feed", "URL"], ["Port", "https://example.org/rss"]]), file)
    assert lists.read(file.getvalue()) == [
        (2, {"address": "https://example.org/rss", "title": "Port"})
    ]
