from playwright.sync_api import expect

from tests.news import FINANCE, SPORT, about, item, labelled

WAITING = 24  # more than one round


def test_an_editor_works_through_the_queue_by_keyboard(galpi, page):
    fields = [FINANCE, SPORT]
    rows = [item(at, f"Story {at}", about(fields[at % 2], 100 + at)) for at in range(WAITING)]
    galpi.run("import", galpi.file(labelled() + rows))
    galpi.run("train")
    with galpi.serving() as server:
        page.goto(server.link)
        page.goto(f"{server.url}/c/main/review/")
        documents, notice = page.locator(".pending"), page.get_by_role("status")
        current, complete = page.locator(".current"), page.locator(".complete")
        first, second, third = (documents.nth(at) for at in range(3))

        page.keyboard.press("Enter")
        expect(first).to_contain_text("accepted")
        expect(second).to_contain_class("current")
        page.keyboard.press("u")
        expect(notice).to_contain_text("Undone")
        expect(first).to_contain_class("current")
        expect(complete).to_have_count(0)

        page.keyboard.type("na")
        expect(first).to_contain_text("rejected")
        page.keyboard.type("nonsense\n")
        expect(notice).to_contain_text("No category")
        expect(first.get_by_label("Another category")).to_be_focused()
        page.keyboard.press("Control+a")
        page.keyboard.type("finan\n")
        expect(first.locator(".yes")).to_contain_text("Economy/Finance")

        page.keyboard.type("y")
        expect(second).to_contain_text("accepted")
        expect(complete).to_have_count(1)
        page.keyboard.type("c1")
        expect(third).to_contain_class("complete")

        page.keyboard.type("xjxb\n")
        expect(notice).to_contain_text("2 documents")
        expect(complete).to_have_count(5)
        page.keyboard.type("j" * 12)
        expect(documents).to_have_count(WAITING)
        expect(current).to_be_in_viewport()
