from playwright.sync_api import expect

from tests.browser.steps import follow
from tests.news import item, overnight


def test_an_editor_reaches_the_filters_and_the_menu_on_a_phone(galpi, page):
    galpi.run("import", galpi.file(overnight()))
    with galpi.serving() as server:
        page.set_viewport_size({"width": 390, "height": 400})
        page.goto(server.link)
        page.goto(f"{server.url}/c/main/events/")
        follow(page, "Filters")
        expect(page.locator("#narrow h2").first).to_be_in_viewport()
        page.get_by_role("button", name="Manage").click()
        follow(page, "Settings")
        expect(page.locator("h1")).to_have_text("Settings")


def test_categories_without_children_fill_every_column(galpi, page):
    paths = ["Economy/Trade", *(f"Region {at}" for at in range(30))]
    galpi.run("import", galpi.file([item(one, one, "", categories=one) for one in paths]))
    with galpi.serving() as server:
        page.goto(server.link)
        page.goto(f"{server.url}/c/main/categories/")
        assert len({one.bounding_box()["x"] for one in page.locator(".tree h2").all()}) == 3
