import json
import threading

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection, transaction
from django.urls import reverse

from catalog.clicks import recording
from catalog.clicks.models import SEVERAL, Click, Search
from catalog.clicks.reading import needs_of, related_searches
from catalog.corpus.models import Role
from portal.accounts.models import User
from tests.desk import Desk
from tests.news import item, json_lines, overnight

CROWD = 20  # people who, but for a chance below one in ten billion, draw three different lots
RESULTS = "http://testserver/c/main/search/?q=x"
LOG = "Query\tClickURL\tAnonID\n" + "".join(
    f"{query}\t{url}\tperson{person}\n"
    for query, url, people in [
        ("night sky", "http://www.example.org/sky/?utm_source=x", [1, 2, 3]),
        ("<b>telescope</b>", "https://example.org/sky", [1, 2, 3, 4]),
        ("my secret", "https://example.org/sky", [5, 5, 5, 6]),
        ("cheap flights", "https://elsewhere.example/private", [1, 2, 3]),
        ("airline tickets", "https://elsewhere.example/private", [4, 5, 6]),
    ]
    for person in people
)


@pytest.fixture
def desk(db):
    desk = Desk(is_public=True)
    desk.load([*overnight(), item("sky", "Stars", "Look up.", url="https://example.org/sky")])
    return desk


@pytest.fixture
def click(desk, client):
    def click(person, text, key="strike", came_from=RESULTS):
        client.force_login(
            User.objects.get_or_create(username=person)[0]
        ) if person else client.logout()
        address = reverse("document", args=["main", desk.document(key).pk], query={"q": text})
        response = client.get(address, headers={"Referer": came_from})
        assert response.status_code == 200
        return response

    return click


@pytest.fixture
def load(desk, tmp_path, capsys):
    def load(content, *options, name="log.tsv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("clicks", tmp_path / name, *options)
        return json.loads(capsys.readouterr().out)

    return load


def stored():
    return str([list(model.objects.order_by("pk").values()) for model in (Search, Click)])


def test_a_query_is_stored_and_shown_only_once_several_people_used_it(desk, click, client):
    for _ in range(SEVERAL + 1):
        click("one", "Dockers")
        click(None, "dockers")
    click("two", "dockers ", "reprint")
    assert "ockers" not in stored() and not needs_of(desk.corpus)
    for person in range(CROWD):
        recording.record("dockers", desk.document("strike"), 1000 + person)
    assert needs_of(desk.corpus) == [(["dockers"], [desk.document("strike").pk], CROWD + 5)]
    assert Search.objects.get().lots == 0
    assert client.get("/c/main/search/?q=halvern").context["searches"] == ["dockers"]


def test_fewer_people_never_count_as_several(desk):
    document = desk.document("comet")
    for number in range(40):
        for person in [*range(SEVERAL - 1)] * 2:
            recording.record(f"query {number}", document, person)
    assert not Search.objects.exclude(text="")
    assert len(set(Search.objects.values_list("lots"))) > 5  # no lot follows a person


def test_a_link_that_someone_sent_is_highlighted_but_not_logged(click):
    assert "<mark>" in click("one", "dockers unheard", came_from="").text
    click("one", "dockers " * 50)
    assert not Search.objects.exists()


def test_a_failing_log_does_not_stop_reading(click, monkeypatch):
    def fail(*given, **options):
        raise OperationalError("the disk is full")

    monkeypatch.setattr(Search, "save", fail)
    assert "<mark>" in click("one", "dockers").text and not Click.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_reader_does_not_wait_for_another_writer(desk):
    document = desk.document("comet")
    recording.record("comet", document, 1)

    def read():
        recording.record("comet", document, 1)
        connection.close()

    with transaction.atomic():
        Search.objects.update(lots=1)
        reader = threading.Thread(target=read)
        reader.start()
        reader.join(30)
        assert not reader.is_alive()
    assert Click.objects.get().times == 1


def test_a_log_gives_needs_names_nobody_and_counts_once(desk, load, client):
    report, before = load(LOG), stored()
    assert [report[name] for name in ("rows", "elsewhere", "queries", "shared")] == [17, 6, 5, 4]
    assert load(LOG) == report and stored() == before
    assert not any(private in before for private in ("person", "secret", "private"))
    assert needs_of(desk.corpus) == [
        (["<b>telescope</b>", "night sky"], [desk.document("sky").pk], 7),
        (["airline tickets", "cheap flights"], [], 6),
    ]
    assert related_searches(desk.corpus, "Cheap  flights", []) == ["airline tickets"]
    assert related_searches(desk.corpus, "my secret", []) == []
    assert "&lt;b&gt;telescope" in client.get("/c/main/needs/").text
    assert not needs_of(Desk("other").corpus)
    call_command("clicks", "--clear")
    assert not Click.objects.exists()


def test_rows_are_people_only_if_the_log_or_its_owner_says_so(desk, load):
    rows = json_lines([{"query": "tails", "document": "comet", "clicks": 50}] * SEVERAL)
    assert load(rows, name="log.jsonl")["shared"] == 0
    assert load(rows, "--distinct", name="log.jsonl")["shared"] == 1
    assert load("query,id,people\na,comet,2\na,sky,2\nb,comet,3\n", name="log.csv")["shared"] == 1


def test_an_editor_uploads_a_log_and_hears_what_is_wrong(desk, client, load):
    def upload(content):
        file = SimpleUploadedFile("log.csv", content.encode())
        return client.post("/c/main/needs/upload/", {"file": file}).text

    client.force_login(desk.member(Role.EDITOR))
    assert "no column is named query" in upload("a,b\n1,2\n")
    assert "Line 2: its number of people" in upload("query,url,people\na,/x,many\nb,/x,3\n")
    assert [need.queries for need in needs_of(desk.corpus)] == [["b"]]
    with pytest.raises(CommandError, match="must end in"):
        load("", name="log.pdf")
