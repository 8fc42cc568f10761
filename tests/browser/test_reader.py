from playwright.sync_api import expect

from tests.browser.steps import follow, press
from tests.news import THEMES, news


def test_a_reader_previews_a_profile_votes_by_keyboard_and_asks_why_not(galpi, page):
    others = [news(theme, seed) for theme in THEMES for seed in range(8)]
    apples = [news(t, n, f"Apple {t} {n}") for t in ("fruit", "phones") for n in range(20, 24)]
    missed = news("law", 30, "Jury out", url="https://example.org/jury")
    galpi.run("import", galpi.file([*others, *apples, missed]))
    with galpi.serving() as server:
        page.goto(server.link)
        page.goto(f"{server.url}/c/main/profiles/")
        follow(page, "Make a profile")
        page.get_by_label("Query").fill("apple")
        expect(page.locator("#preview")).to_contain_text("8 of the latest 57 documents")
        press(page, "Save the profile")

        current, headlines = page.locator(".current h3"), page.locator(".judged h3")
        expect(headlines).to_contain_text(["phones 23", "fruit 23", "phones 22", "fruit 22"])
        page.keyboard.press("j")
        page.keyboard.press("n")
        expect(page.get_by_role("status")).to_contain_text("Not relevant: “Apple fruit 23”")
        expect(headlines).to_contain_text(["phones", "phones", "phones", "phones", "fruit"])
        page.keyboard.press("u")
        expect(current).to_have_text("Apple fruit 23")
        page.keyboard.press("y")
        expect(headlines.first).to_contain_text("Apple fruit")

        follow(page, "Why not?")
        page.get_by_label("Which document did you expect?").fill("https://example.org/jury/")
        press(page, "Explain")
        expect(page.get_by_text("It is below the threshold.")).to_be_visible()
        press(page, "Relevant")
        expect(page.get_by_text("It was delivered.")).to_be_visible()
