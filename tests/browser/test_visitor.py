from playwright.sync_api import expect

from tests.browser.steps import follow, press, search, upload

WORDS = {"en": "solar", "ko": "태양광", "zh": "光伏", "ru": "солнечн*"}
OWN = "title,text,published\nQuenby ferry returns,The island ferry sails again.,2026-03-04\n"


def test_a_visitor_learns_what_galpi_does_browses_searches_and_loads_a_file(galpi, page):
    (galpi.folder / "mine.csv").write_text(OWN)
    with galpi.serving("--demo") as server:
        page.goto(server.link)
        tour = page.get_by_role("region", name="What Galpi does")
        tour.get_by_role("link", name="Files").click()
        follow(page, "Energy")
        expect(page.locator("h1")).to_have_text("Energy")
        expect(page.locator(".trend")).to_be_visible()

        follow(page, "Home")
        tour.get_by_role("link", name="Follows").click()
        page.wait_for_url("**/topics/")
        page.keyboard.press("j")
        page.keyboard.press("o")
        expect(page.locator(".timeline")).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press("?")
        expect(page.locator("#shortcuts")).to_be_visible()
        page.keyboard.press("Escape")

        for language, word in WORDS.items():
            search(page, word)
            found = page.locator(f".card [lang={language}] mark").first
            expect(found).to_contain_text(word.rstrip("*"), ignore_case=True)

        upload(page, galpi.folder / "mine.csv")
        expect(page.get_by_text("1 added")).to_be_visible()
        follow(page, "Browse the corpus")
        search(page, "Quenby ferry")
        expect(page.locator(".card h3").first).to_have_text("Quenby ferry returns")
        press(page, "한국어")
        expect(page.get_by_role("link", name="홈", exact=True)).to_be_visible()
