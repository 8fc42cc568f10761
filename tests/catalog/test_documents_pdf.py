import re

import pytest
from playwright.sync_api import sync_playwright

from catalog.intake.errors import BadFile
from tests import files, shared
from tests.catalog.test_documents import TEXT, TITLE
from tests.files import rows


def test_300_pages_come_without_running_heads_or_page_numbers():
    text = "\n\n".join(f"Day {number}: {TEXT} {TEXT} {TEXT}" for number in range(2_500))
    content = files.pdf(TITLE, text)
    assert content.count(b"/Type/Page/") >= 300
    assert rows("a.pdf", content)[0]["text"].split("\n\n") == text.split("\n\n")


@pytest.mark.parametrize("junk", ["Microsoft Word - x.doc", "Untitled", "제목 없음", "draft3.hwp"])
def test_junk_metadata_gives_way_to_the_first_page(junk):
    page = [(72, 760, 18, TITLE), (72, 730, 10, "4 March 2026"), (72, 700, 10, "Ships came.")]
    (row,) = rows("a.pdf", files.pdf_of([page], junk, "D:19700101000000Z"))
    assert (row["title"], row["published"]) == (TITLE, "2026-03-04")


def test_metadata_comes_before_the_first_page():
    page = [(72, 760, 18, "Press office"), (72, 730, 10, "1 May 2020")]
    (row,) = rows("a.pdf", files.pdf_of([page], TITLE, "D:20260304093000+09'00'"))
    assert (row["title"], row["published"]) == (TITLE, "2026-03-04T00:30:00+00:00")


def test_a_word_split_at_the_end_of_a_line_is_whole_again():
    lines = ["The harbour was opened again to inter-", "national shipping on Monday."]
    page = [(72, 700 - 12 * at, 10, line) for at, line in enumerate(lines)]
    assert "to international shipping" in rows("a.pdf", files.pdf_of([page]))[0]["text"]


def test_a_scan_is_reported():
    with pytest.raises(BadFile, match="OCR"):
        rows("a.pdf", files.pdf_of([[], [(290, 40, 8, "2")]], TITLE))


def test_a_locked_file_is_reported():
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>"
    with pytest.raises(BadFile, match="password"):
        rows("a.pdf", files.pdf_of([[(72, 700, 10, TITLE)]], trailer=lock))


def test_pages_printed_by_chromium_give_their_paragraphs():
    path = shared.program("chromium", "chromium-browser", "google-chrome")
    margin = dict.fromkeys(["top", "bottom", "left", "right"], "3cm")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path).new_page()
        for count in (2, 40):
            page.set_content(f"<h1>{TITLE}</h1>" + f"<p>{TEXT} {TEXT}</p>" * count)
            (row,) = rows("a.pdf", page.pdf(display_header_footer=True, margin=margin))
            assert row["title"] == TITLE
            assert re.split("\n+", row["text"]) == [f"{TEXT} {TEXT}"] * count
