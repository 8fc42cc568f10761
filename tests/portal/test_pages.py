from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from catalog.corpus.models import Role
from catalog.search.finding import Finder
from portal.pages.parts.cards import cards
from portal.profiles import editing
from portal.profiles.models import Profile
from tests.desk import Desk
from tests.news import COMET, item, labelled, overnight


@pytest.fixture
def page(desk, client):
    client.force_login(desk.member(Role.ADMINISTRATOR))

    def page(name, *ids, **query):
        response = client.get(reverse(name, args=["main", *ids], query=query))
        assert response.status_code == 200
        return response.text

    return page


def test_a_stream_opens_on_its_events_and_a_collection_on_its_categories(desk, page, client):
    desk.load(overnight())
    assert page("home").index("Dockers strike") < page("home").index("Comet with two tails")
    library = Desk("library", kind="collection", is_public=True)
    library.load(labelled(2))
    html = client.get(reverse("home", args=["library"])).text
    assert "Finance" in html and "Top events" not in html


@pytest.mark.parametrize(
    ("text", "longest"),
    [(COMET * 3, 90), ("天文学家拍摄到一颗彗星。" * 15, 45)],
    ids=["en", "zh"],
)
def test_an_untitled_text_goes_on_beneath_its_headline(desk, text, longest):
    desk.load([item("a", "", text)])
    [card] = cards(Finder(desk.corpus), [desk.document("a").pk])
    headline, excerpt = (unescape(one).strip("…\xa0") for one in (card.headline, card.excerpt))
    assert longest - 20 <= len(headline) <= longest
    assert text.startswith(headline) and text[len(headline) :].lstrip().startswith(excerpt)


@pytest.mark.parametrize(
    ("title", "rest", "excerpt"),
    [
        ("Verdict", "\nNo charges follow.", "…\xa0No charges follow."),
        ("央行降息", "\n银行下调 LPR 利率。", "…\xa0银行下调 LPR 利率。"),
        ("Rain", "fall rose.", "Rainfall rose."),
        ("Rain", "", ""),
    ],
)
def test_an_excerpt_leaves_out_a_title_that_the_text_repeats(desk, title, rest, excerpt):
    desk.load([item("a", title, title + rest)])
    assert cards(Finder(desk.corpus), [desk.document("a").pk])[0].excerpt == excerpt


def test_the_jobs_page_has_every_import_and_one_finished_round(desk, page):
    for row in overnight()[:3]:
        desk.load([row])
    assert page("jobs").count("1 added") == 3 and page("jobs").count("File and group") == 1


def test_search_highlights_and_narrows(desk, page):
    desk.load(overnight())
    assert "<mark>Dockers</mark>" in page("search", q="docker")
    narrowed = page("search", q="docker", source="Mail")
    assert "over pay" in narrowed and "walked out" not in narrowed
    assert "Nothing fits these choices" in page("search", since="2026-03-05")
    assert "bracket is not closed" in page("search", q="(docker")


@pytest.mark.parametrize("value", ["", "x", "-1", "0", "9" * 30, "\0", "²", "0001-01-01"])
def test_nonsense_in_an_address_does_no_harm(desk, page, value):
    desk.load(overnight())
    for name in ("page", "category", "topic", "source", "language", "since", "until", "q"):
        for listing in ("search", "events", "topics", "first-stories"):
            assert "<h1>" in page(listing, **{name: value})


def test_a_document_shows_its_event_copies_and_similar_documents(desk, page):
    old = item("old", "Halvern dockers' strike remembered", "Container ships queued", "2020-01-01")
    desk.load([old, *overnight()])
    html = page("document", desk.document("strike").pk)
    assert "2 reports" in html and ">Post<" in html and "strike remembered" in html


def test_a_narrowed_search_makes_a_profile_that_finds_the_same(desk, page, client):
    desk.load([item("a", "Harbour", "", source='The "Daily" Post'), item("b", "Harbour wall", "")])
    found = client.get(
        reverse("search", args=["main"]), {"q": "harbour", "source": 'The "Daily" Post'}
    )
    assert desk.search(found.context["as_query"]) == ["a"]


def test_opening_a_match_marks_it_read(desk, page):
    desk.load(overnight())
    profile = Profile(corpus=desk.corpus, user=desk.member(Role.ADMINISTRATOR), query="dockers")
    editing.save(profile)
    page("document", desk.document("strike").pk)
    assert "1 unread" in page("inbox", profile.pk)


def test_a_waiting_upload_can_be_cancelled_and_resumed(desk, page, client, monkeypatch):
    monkeypatch.setattr("portal.pages.intake.jobs.dispatch", lambda: None)
    client.post(
        reverse("upload", args=["main"]), {"file": SimpleUploadedFile("a.csv", b"title\nA")}
    )
    job = desk.corpus.jobs.get()
    client.post(reverse("cancel-job", args=["main", job.pk]))
    assert "Cancelled" in page("jobs")
    client.post(reverse("resume-job", args=["main", job.pk]))
    assert "Waiting" in page("jobs")


def test_the_jobs_page_gives_errors_and_refused_rows(desk, page):
    desk.load("title\nA\nB,C\n", "a.csv")
    desk.load("name\nA\n", "b.csv")
    assert "Line 3: it has 2 fields" in page("jobs") and "b.csv: no column is named" in page("jobs")
