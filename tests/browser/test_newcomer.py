from playwright.sync_api import expect

from tests.browser.steps import follow, press, upload
from tests.news import FINANCE, about, item, labelled, overnight

PASSWORD = "a long pass phrase"


def test_a_newcomer_signs_in_uploads_browses_searches_and_keeps_a_profile(galpi, page):
    rows = [*overnight(), *labelled(), item("open", "Markets wrap", about(FINANCE, 100))]
    with galpi.serving() as server:
        page.goto(server.link)
        page.get_by_label("Username").fill("mina")
        page.get_by_label("New password", exact=True).fill(PASSWORD)
        page.get_by_label("New password confirmation").fill(PASSWORD)
        press(page, "Save")
        press(page, "Sign out")
        page.get_by_label("Username").fill("mina")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Sign in")

        follow(page, "New corpus")
        press(page, "Make the corpus")
        upload(page, galpi.file(rows))
        expect(page.get_by_text("29 added")).to_be_visible()
        expect(page.get_by_text("24 examples")).to_be_visible()  # training started unasked
        follow(page, "Browse the corpus")

        strike = page.locator(".group", has_text="Dockers strike at Port Halvern")
        expect(strike).to_contain_text("Also: Mail")
        strike.get_by_role("link", name="Timeline").click()
        expect(page.locator(".timeline")).to_contain_text("4 Mar 2026")
        follow(page, "Categories")
        follow(page, "Finance")
        follow(page, "Markets wrap")
        expect(page.get_by_text("filed automatically")).to_be_visible()
        press(page, "Wrong: Economy/Finance")
        expect(page.get_by_text("rejected")).to_be_visible()
        press(page, "Undo")
        expect(page.get_by_text("filed automatically")).to_be_visible()

        page.get_by_role("searchbox").fill("dockers OR 반도체")
        page.keyboard.press("Enter")
        expect(page.locator("mark").first).to_have_text("Dockers", ignore_case=True)
        follow(page, "Make a profile")
        page.get_by_label("Name").fill("Ports and chips")
        press(page, "Save the profile")
        expect(page.get_by_text("2 unread")).to_be_visible()
        press(page, "Mark all as read")
        upload(page, galpi.file([item("ko", "정부는 반도체를 지원한다", "")], "more.jsonl"))
        expect(page.get_by_text("1 added")).to_be_visible()
        follow(page, "Browse the corpus")
        follow(page, "Ports and chips")
        expect(page.locator(".unread mark")).to_have_text("반도체")

        follow(page, "Categories")
        follow(page, "Edit the tree")
        page.locator("tr", has_text="Economy").locator(".treebeard-collapse").click()
        expect(page.get_by_role("link", name="Finance")).to_be_visible()
