from playwright.sync_api import expect

from tests.browser.steps import follow, press
from tests.news import labelled


def test_an_editor_opens_a_branch_by_keyboard_drags_a_category_and_uses_a_phone(galpi, page):
    galpi.run("import", galpi.file(labelled(2)))
    with galpi.serving() as server:
        page.goto(server.link)
        page.goto(f"{server.url}/c/main/categories/")
        follow(page, "Edit the tree")
        names = page.locator("#result_list tbody th")
        page.get_by_role("button", name="Economy").press("Enter")
        expect(names).to_contain_text(["Economy", "Finance", "Sport"])

        follow(page, "Sport")
        press(page, "Move up")
        expect(names).to_contain_text(["Sport", "Economy"])

        handle, target = names.first.locator(".drag-handler"), names.last
        lower_half = {"x": 200, "y": target.bounding_box()["height"] - 4}
        handle.drag_to(target, target_position=lower_half)
        expect(page.get_by_text("Sport → Economy/Sport")).to_be_visible()
        press(page, "Confirm")
        expect(names).to_have_count(1)

        page.set_viewport_size({"width": 390, "height": 800})
        history = page.get_by_role("link", name="History", exact=True)
        expect(history).to_be_hidden()
        page.get_by_role("button", name="Manage").press("Enter")
        history.click()
        expect(page.get_by_text("Moved Sport to Economy/Sport")).to_be_visible()
