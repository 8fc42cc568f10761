import pytest
from playwright.sync_api import expect, sync_playwright

from tests.installation import PATIENCE
from tests.shared import program


@pytest.fixture
def page():
    """A page in Chromium. A script error or a breach of the content policy fails the test."""
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        path = program("chromium", "chromium-browser", "google-chrome")
        page, errors = playwright.chromium.launch(executable_path=path).new_page(), []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
    assert errors == []
