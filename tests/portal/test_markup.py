"""Whatever people write stays text, wherever it is shown."""

import csv
import io
import zipfile
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from portal.accounts.models import User
from portal.alerts import mail
from portal.alerts.items import items_of
from tests.furnished import MARKUP, Furnished, module_db  # noqa: F401
from tests.visitor import Visitor

pytestmark = pytest.mark.django_db

ADDRESSES = ("href", "src", "action", "formaction", "hx-get", "hx-post")


class Inspector(HTMLParser):
    """Finds what the markup would have made, and what the content policy would have to block."""

    def __init__(self, html):
        super().__init__()
        self.flaws = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = {name: (value or "").strip().lower() for name, value in attributes}
        is_inline = tag == "script" and "src" not in given and "json" not in given.get("type", "")
        if (
            is_inline
            or tag in ("xss", "style")
            or any(name in ("xss", "style") or name.startswith("on") for name in given)
            or any(given.get(name, "").startswith(("javascript:", "data:")) for name in ADDRESSES)
        ):
            self.flaws.append(self.get_starttag_text())


@pytest.fixture(scope="module")
def site(module_db):  # noqa: F811
    return Furnished(mark=MARKUP)


@pytest.fixture(scope="module")
def visitor(site):
    User.objects.filter(pk=site.owner.pk).update(is_superuser=True)
    return Visitor(site.owner, site.ids_of(site.owner))


@pytest.fixture(scope="module")
def answers(visitor):
    """Every route, and the views that a query string chooses."""
    views = [("clustering", {"view": view}) for view in ("map", "dendrogram", "documents")]
    asked = dict.fromkeys(["q", "source", "language", "name", "about", "group", "rank"], MARKUP)
    asked["q"] = f"«{MARKUP}»"
    for name in (
        "search",
        "term",
        "new-profile",
        "new-clustering",
        "categories",
        "feeds",
        "export",
    ):
        views += [(name, asked), (name, {"q": MARKUP})]
    found = [*visitor.everything(), *((n, visitor.attempt(n, query=q)) for n, q in views)]
    for name in ("export", "download-briefing"):
        found.append((name, visitor.attempt(name, format="xlsx")))
    return [(name, answer) for name, answer in found if answer.status_code == 200]


def of_type(answers, ending):
    found = [(n, a.body) for n, a in answers if a["Content-Type"].split(";")[0].endswith(ending)]
    assert found
    return found


@pytest.mark.parametrize("place", ["{}", "<a title='{}'>", '<a title="{}">', "<title>{}</title>"])
def test_the_markup_would_be_noticed_wherever_it_was_not_escaped(place):
    assert Inspector(place.format(MARKUP)).flaws


def test_no_page_or_chart_turns_text_into_markup(answers):
    pages = [(name, body.decode()) for name, body in of_type(answers, "html")]
    assert [(name, flaws) for name, html in pages if (flaws := Inspector(html).flaws)] == []
    showing = {name for name, html in pages if "&lt;xss" in html}
    assert showing >= {"search", "clustering", "topic", "admin:taxonomy_category_changelist"}


def test_no_message_after_a_change_turns_text_into_markup(visitor):
    for name in ("label", "vote", "brief-document", "feed-act", "undo", "delete-profile"):
        visitor.send(name, "POST", {"verdict": "yes", "action": "pause"})
        html = visitor.send("corpora").text
        assert 'role="status"' in html and not Inspector(html).flaws, name
    for body in {}, {"confirmed": ""}:
        answer = visitor.send("admin:taxonomy-dropped", "POST", body)
        html = (visitor.send("admin:index") if body else answer).text
        assert "&lt;xss" in html and not Inspector(html).flaws


def test_every_answer_has_a_strict_policy_and_keeps_its_type(answers):
    for name, answer in answers:
        policy = answer["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "unsafe" not in policy, name
        assert answer["X-Content-Type-Options"] == "nosniff"


def test_feeds_and_lists_of_feeds_hold_it_as_text(answers):
    for _, body in of_type(answers, "atom+xml") + of_type(answers, "opml"):
        elements = list(ElementTree.fromstring(body).iter())
        assert b"&lt;xss" in body
        for one in elements:
            assert "xss" not in (one.tag.rpartition("}")[2], *one.attrib)
            assert not one.get("href", "").startswith("javascript")
            assert one.get("type") != "html" or not Inspector(one.text).flaws


def test_no_cell_of_a_table_becomes_a_formula(answers):
    for name, body in of_type(answers, "csv"):
        cells = [cell for row in csv.reader(io.StringIO(body.decode("utf-8-sig"))) for cell in row]
        assert [cell for cell in cells if cell.startswith(("=", "+", "@"))] == [], name
    for _, body in of_type(answers, "sheet"):
        sheet = zipfile.ZipFile(io.BytesIO(body)).read("xl/worksheets/sheet1.xml")
        assert b"&lt;xss" in sheet and b"<f>" not in sheet and b"hyperlink" not in sheet


def test_a_mail_holds_it_as_text(site):
    channel = site.owner.channels.get(kind="mail")
    items = items_of(channel, list(channel.alerts.values_list("pk", flat=True)))
    html = mail.compose(channel, items, 0)["html"]
    assert items and "&lt;xss" in html and not Inspector(html).flaws
