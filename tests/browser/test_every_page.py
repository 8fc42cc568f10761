import pytest
from axe_playwright_python.sync_playwright import Axe

from portal.accounts.models import User
from tests.furnished import MARKUP, Furnished
from tests.visitor import Visitor

AXE = {"resultTypes": ["violations"], "preload": False}  # which would fetch styles wrongly
# Controls that Tab passes over. The links in a chart are in the list or the form beside it too.
OUT_OF_REACH = """[...document.querySelectorAll("a[href],button,input,select,textarea,summary")]
    .filter((one) => one.checkVisibility() && one.tabIndex < 0 && !one.closest("svg"))
    .map((one) => one.outerHTML.slice(0, 200))"""


def barriers(page):
    return [
        (page.url, one["id"], one["nodes"][0]["html"][:200])
        for one in Axe().run(page, options=AXE).response["violations"]
        if one["impact"] in ("serious", "critical")
    ]


@pytest.fixture
def tour(live_server, settings):
    """A session's cookie, and the address of every page. Django cannot run inside Playwright."""
    site = Furnished(mark=MARKUP)
    User.objects.filter(pk=site.owner.pk).update(is_superuser=True)
    visitor = Visitor(site.owner, site.ids_of(site.owner))
    addresses = [site.address("clustering", view=view) for view in ("map", "dendrogram")]
    for name, answer in visitor.everything():
        if answer.status_code == 200 and "text/html" in answer["Content-Type"]:
            addresses.append(site.address(name))
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": visitor.client.cookies[name].value, "url": live_server.url}
    return cookie, [live_server.url + address for address in addresses]


def test_no_page_breaks_the_policy_or_runs_what_people_wrote(tour, page):
    cookie, addresses = tour
    page.context.add_cookies([cookie])
    assert len(addresses) > 65
    for address in addresses:
        assert page.goto(address).status == 200 and page.url == address
        assert not page.locator("xss, [xss], [href^='javascript:']").count(), address


@pytest.mark.parametrize("scheme, width", [("light", 1280), ("dark", 390)])
def test_no_page_has_a_serious_barrier_or_scrolls_sideways(tour, page, scheme, width):
    cookie, addresses = tour
    screen = {"color_scheme": scheme, "viewport": {"width": width, "height": 800}}
    page = page.context.browser.new_page(bypass_csp=True, **screen)  # axe writes inline styles
    page.context.add_cookies([cookie])
    faults = []
    for address in (one for one in addresses if "/api/" not in one):
        page.goto(address)
        faults += barriers(page)
        faults += [(address, "not by keyboard", html) for html in page.evaluate(OUT_OF_REACH)]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((address, "too wide"))
    assert not faults, "\n".join(map(str, faults))


def test_the_apis_reference_has_no_serious_barrier_while_a_call_is_tried(live_server, page):
    page = page.context.browser.new_page(bypass_csp=True)
    page.goto(f"{live_server.url}/api/docs")
    for call in ("search", "add_documents", "list_corpora"):
        operation = page.locator(f".opblock[id$='-{call}']")
        operation.locator(".opblock-summary-control").click()
        operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    operation.get_by_text("Server response").wait_for()
    assert not barriers(page)
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux").wait_for()
    assert not barriers(page)
