import csv
import io

import pytest
from django.db import connection
from django.template import Context, Template
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from python_calamine import CalamineWorkbook

from catalog.corpus.models import Role
from catalog.topics import editing
from catalog.topics.models import Report
from portal.briefings import choosing
from portal.briefings.models import Briefing, Item
from portal.pages.parts.downloads import download
from tests.news import STRIKE, item, overnight

STRIKE_HEADLINE, COMET_HEADLINE = (
    "Dockers strike at Port Halvern",
    "Comet with two tails photographed",
)


@pytest.fixture
def reader(desk, client):
    desk.load([row | {"url": f"https://example.org/{row['id']}"} for row in overnight()])
    client.force_login(user := desk.member(Role.READER))
    return user


def address(name, *arguments):
    return reverse(name, args=["main", *arguments])


def event_of(desk, key):
    return Report.objects.get(document__key=key).event


def add(client, desk, kind, key, **form):
    pk = event_of(desk, key).pk if kind == "event" else desk.document(key).pk
    return client.post(address(f"brief-{kind}", pk), form, follow=True)


def press(client, button="", **typed):
    briefing = Briefing.objects.first()
    form = {"title": briefing.title, "do": button} | typed
    return client.post(address("briefing", briefing.pk), form, follow=True)


def undo(client, response):
    [message] = response.context["messages"]
    return client.post(message.extra_tags, follow=True)


def table(response, format):
    content = b"".join(response.streaming_content)
    if format == "csv":
        return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()


def sheet(client, format="csv"):
    response = client.get(address("download-briefing", Briefing.objects.first().pk, format))
    header, *rows = table(response, format)
    return [dict(zip(header, row, strict=True)) for row in rows]


def printed(client):
    return client.get(address("print-briefing", Briefing.objects.first().pk)).text


def chosen():
    return [(one.headline, one.note) for one in Briefing.objects.first().chosen]


def note_of(headline):
    return f"note-{Item.objects.get(headline=headline).pk}"


def test_the_button_makes_no_query(desk, reader, rf, django_assert_num_queries):
    button = Template('{% include "briefings/add.html" with kind="event" pk=7 %}')
    context = {"corpus": desk.corpus, "user": reader, "request": rf.get("/here?page=2")}
    with django_assert_num_queries(0):
        html = button.render(Context(context))
    assert address("brief-event", 7) in html and 'value="/here?page=2"' in html


def test_adding_returns_to_the_page_adds_once_and_can_be_undone(desk, client, reader):
    here = address("search") + "?q=dockers"
    added = add(client, desk, "document", "strike", next=here)
    assert added.redirect_chain == [(here, 302)]
    assert "already" in add(client, desk, "document", "reprint").text
    assert chosen() == [(STRIKE_HEADLINE, "")]
    undo(client, added)
    assert chosen() == []


def test_a_briefing_is_mailed_to_its_reader_with_what_was_just_typed(desk, client, reader, box):
    reader.email = "kim@example.org"
    reader.save()
    add(client, desk, "event", "strike")
    typed = {"title": "항구 =?utf-8?q?x?=", note_of(STRIKE_HEADLINE): "Fruit <b>& fish</b>"}
    assert "Sent to kim@example.org" in press(client, "mail", **typed).text
    (mail,) = box.mails
    text, html = (mail.get_body([kind]).get_content() for kind in ("plain", "html"))
    assert (box.recipients, mail["Subject"]) == (["kim@example.org"], "항구 = ?utf-8?q?x?=")
    assert "Fruit <b>& fish</b>" in text and "Fruit &lt;b&gt;&amp; fish" in html
    for row in sheet(client):
        assert row["Address"] in text and row["Address"] in html


def test_a_briefing_that_cannot_be_mailed_says_why_and_is_saved(desk, client, reader, box):
    add(client, desk, "event", "strike")
    assert "has no e-mail address" in press(client, "mail").text
    reader.email = "kim@example.org"
    reader.save()
    box.refusals.append("451 Later")
    assert "did not take it" in press(client, "mail", title="Monday").text
    assert Briefing.objects.get().title == "Monday"


def test_moving_and_removing_keep_what_was_typed(desk, client, reader):
    add(client, desk, "event", "strike")
    add(client, desk, "document", "comet")
    comet = note_of(COMET_HEADLINE)
    press(client, f"up:{comet}", **{comet: "Look east"})
    press(client, f"up:{comet}")
    assert chosen() == [(COMET_HEADLINE, "Look east"), (STRIKE_HEADLINE, "")]
    removed = press(client, f"remove:{comet}")
    assert chosen() == [(STRIKE_HEADLINE, "")]
    undo(client, removed)
    assert chosen() == [(COMET_HEADLINE, "Look east"), (STRIKE_HEADLINE, "")]
    refused = press(client, title="", **{comet: "Look west"}).text
    assert "required" in refused and "Look west" in refused


def test_a_new_briefing_leaves_the_old_one_to_be_taken_up_again(desk, client, reader):
    add(client, desk, "event", "strike")
    old = Briefing.objects.get()
    client.post(address("briefings"))
    add(client, desk, "event", "comet")
    assert chosen() == [(COMET_HEADLINE, "")]
    client.post(address("briefing", old.pk), {"title": "Monday", "do": "continue"})
    add(client, desk, "document", "comet")
    assert chosen() == [(STRIKE_HEADLINE, ""), (COMET_HEADLINE, "")]
    listed = client.post(address("delete-briefing", old.pk), follow=True).context["briefings"]
    assert [one.size for one in listed] == [1]


def test_a_full_briefing_says_so(desk, client, reader, monkeypatch):
    monkeypatch.setattr(choosing, "MOST_ITEMS", 1)
    add(client, desk, "event", "strike")
    assert "Start a new one" in add(client, desk, "event", "comet").text
    assert len(chosen()) == 1


def test_not_even_an_administrator_reaches_anothers_briefing(desk, client, reader):
    add(client, desk, "event", "strike")
    pk, one = Briefing.objects.get().pk, Item.objects.get().pk
    client.force_login(desk.member(Role.ADMINISTRATOR))
    assert client.get(address("briefings")).context["briefings"] == []
    routes = [(name, pk) for name in ["briefing", "print-briefing", "delete-briefing"]]
    routes += [("remove-from-briefing", one), ("restore-to-briefing", one)]
    for route in [*routes, ("download-briefing", pk, "csv")]:
        assert client.post(address(*route)).status_code == 404


def test_an_event_of_three_articles_gives_all_three_and_text_stays_text(desk, client, reader):
    add(client, desk, "event", "strike")
    press(client, introduction="<b>Ports</b>", **{note_of(STRIKE_HEADLINE): "=1+1"})
    for format, note in [("csv", "'=1+1"), ("xlsx", "=1+1")]:
        columns = "Source", "Published (UTC)", "Address", "Same text as", "Note"
        assert [tuple(map(row.get, columns)) for row in sheet(client, format)] == [
            ("Wire", "2026-03-04 08:00", "https://example.org/strike", "", note),
            ("Post", "2026-03-04 09:00", "https://example.org/reprint", "strike", note),
            ("Mail", "2026-03-04 10:00", "https://example.org/more", "", note),
        ]
    page = printed(client)
    assert all(f">https://example.org/{key}<" in page for key in ["strike", "reprint", "more"])
    assert f'<h2 lang="en">{STRIKE_HEADLINE}' in page and "&lt;b&gt;Ports" in page
    assert "<cite>" in page and "Also in" in page


def test_merged_events_are_printed_once_with_both_notes(desk, client, reader):
    add(client, desk, "event", "comet")
    add(client, desk, "event", "strike")
    press(client, **{note_of(COMET_HEADLINE): "First", note_of(STRIKE_HEADLINE): "Second"})
    comet, strike = event_of(desk, "comet"), event_of(desk, "strike")
    steps = editing.move_documents(comet, [desk.document("comet").pk], strike)
    editing.take(desk.corpus, steps)
    assert [(row["Item"], row["Note"]) for row in sheet(client)] == [("1", "First\n\nSecond")] * 4
    assert "Now the same event" in press(client).text
    editing.take(desk.corpus, editing.backwards(steps))
    assert [row["Note"] for row in sheet(client)] == ["First", *["Second"] * 3]


def test_a_dissolved_event_is_followed_to_where_its_report_went(desk, client, reader):
    add(client, desk, "event", "comet")
    desk.load([item("comet", "Halvern dockers strike", STRIKE + " Talks resume.", "2026-03-04")])
    assert {row["Id"] for row in sheet(client)} == {"strike", "reprint", "more", "comet"}


def test_items_outlive_their_documents(desk, client, reader):
    add(client, desk, "event", "comet")
    add(client, desk, "document", "more")
    press(client, **{note_of(COMET_HEADLINE): "Look east"})
    desk.corpus.documents.filter(key__in=["comet", "more"]).delete()
    assert printed(client).count("No longer in the corpus") == 2
    assert press(client).text.count("No longer in the corpus") == 2
    assert [(row["Headline"], row["Note"]) for row in sheet(client)] == [
        (COMET_HEADLINE, "Look east"),
        ("Halvern dockers strike over pay", ""),
    ]


def test_more_reports_cost_no_more_queries(desk, client, reader):
    def queries():
        with CaptureQueriesContext(connection) as made:
            printed(client), sheet(client), press(client)
        return len(made)

    add(client, desk, "event", "strike")
    before, text = queries(), "Port Halvern dockers strike over pay as container ships wait. "
    more = [item(f"m{n}", f"Halvern dockers strike, hour {n}", f"{text} {n}") for n in range(6)]
    desk.load(more)
    assert len(sheet(client)) == 9
    assert queries() == before


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_empty_download_has_its_header_and_a_safe_name(format):
    response = download('../"Ports"\r\n: today', format, ["Title"], [])
    assert response["Content-Disposition"] == f'attachment; filename="Ports-today.{format}"'
    assert table(response, format) == [["Title"]]
