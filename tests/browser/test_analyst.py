from playwright.sync_api import expect

from tests.browser.steps import follow, press, upload
from tests.news import STRIKE, item, overnight


def test_an_analyst_reads_a_topic_corrects_it_and_follows_the_story(galpi, page):
    galpi.run("import", galpi.file(overnight()))
    with galpi.serving() as server:
        page.goto(server.link)
        page.goto(f"{server.url}/c/main/")
        follow(page, "Topics")
        follow(page, "Dockers strike at Port Halvern")
        expect(page.locator(".summary")).to_contain_text("Wire, 4 Mar")
        press(page, "Follow this topic")
        inbox = page.url

        follow(page, "Home")
        follow(page, "2 reports")
        page.get_by_role("checkbox", name="Halvern dockers strike over pay").check()
        press(page, "Split off the ticked")
        expect(page.locator(".tickable")).to_have_count(1)
        press(page, "Undo")
        expect(page.locator(".tickable")).to_have_count(2)

        later = item(
            "later", "Halvern dockers' strike enters second day", STRIKE[:150], "2026-03-05"
        )
        upload(page, galpi.file([later], "later.jsonl"))
        expect(page.get_by_text("1 added")).to_be_visible()
        follow(page, "Browse the corpus")
        page.goto(inbox)
        expect(page.get_by_text("enters second day")).to_be_visible()
        expect(page.get_by_text("Comet with two tails")).to_have_count(0)
