import csv
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template.loader import render_to_string

from catalog.corpus.models import Role
from catalog.jobs.models import ACTIVE
from portal.management.verb import run_job
from tests.catalog.test_import_files import FINAL, RATES

ODD = "Kopf,Leib,date\nRates stay,The bank held rates,03/04/2026\n"


@pytest.fixture
def post(desk, client, monkeypatch):
    """As an editor, with the jobs that it requests done."""
    monkeypatch.setattr("portal.pages.intake.jobs.dispatch", lambda: None)
    client.force_login(desk.member(Role.EDITOR))

    def post(address, files=None, **data):
        uploads = [SimpleUploadedFile(name, text.encode()) for name, text in (files or {}).items()]
        response = client.post(address, data | {"file": uploads})
        for job in desk.corpus.jobs.filter(state__in=ACTIVE):
            run_job(job)
        return response

    return post


def test_several_files_are_one_import_with_a_report_and_an_undo(desk, client, post):
    post("/c/main/upload/", {"a.txt": RATES, "b.csv": "title\nA\nB,C\n", "=c.png": "x"})
    job = desk.corpus.jobs.get(subject="a.txt and 2 more")
    assert "b.csv, line 3: it has 2 fields" in client.get("/c/main/jobs/").text
    report = client.get(f"/c/main/jobs/{job.pk}/report/").getvalue().decode("utf-8-sig")
    places = [row[:2] for row in csv.reader(report.splitlines())]
    assert places == [["file", "place"], ["'=c.png", ""], ["b.csv", "line 3"]]
    assert "2 added" in client.get(f"/c/main/jobs/{job.pk}/undo/").text
    assert desk.corpus.documents.count() == 2
    post(f"/c/main/jobs/{job.pk}/undo/")
    assert not desk.corpus.documents.exists() and "Undone" in client.get("/c/main/jobs/").text


def test_unknown_columns_are_shown_unasked_and_imported_as_assigned(desk, client, post):
    address = post("/c/main/upload/", {"a.csv": ODD}, dates="day-first").url
    page = client.get(address).text
    assert "Say which is which" in page and "The bank held rates" in page
    assert '"day-first" selected' in page and not desk.corpus.jobs.exists()
    assert "Say which column" in post(address, **{"column-2": "published"}).text
    assert "same meaning" in post(address, **{"column-0": "text", "column-1": "text"}).text
    chosen = {"column-0": "title", "column-1": "text", "column-2": "published"}
    for _ in range(2):
        post(address, dates="day-first", **chosen)
    document = desk.corpus.documents.get()
    assert (document.title, document.published.month) == ("Rates stay", 4)
    assert desk.corpus.jobs.filter(subject="a.csv").count() == 1


def test_a_preview_on_request_can_read_the_first_row_as_data(desk, client, post):
    address = post("/c/main/upload/", {"a.csv": "Title,Cup\nRain,Weather\n"}, preview="").url
    assert '"title" selected' in client.get(address).text
    post(f"{address}?no_header=on", **{"column-0": "title", "column-1": "categories"})
    assert [row["categories"] for row in desk.export().values()] == [["Cup"], ["Weather"]]


def test_an_original_is_an_attachment_for_those_who_may_read(desk, client):
    desk.load(page := f"<html><body><p>{FINAL}</p></body></html>", '결승 "1".html')
    document = desk.corpus.documents.get()
    address = f"/c/main/documents/{document.pk}/original/"
    context = {"corpus": desk.corpus, "document": document}
    assert address in render_to_string("upload/original.html", context)
    assert client.get(address).status_code == 302
    client.force_login(desk.member(Role.READER))
    response = client.get(address)
    assert response["Content-Disposition"].startswith("attachment;")
    assert response["Content-Type"] == "application/octet-stream"
    assert response.getvalue() == page.encode()


def test_the_command_imports_a_folder_as_a_whole_and_undoes_it(galpi):
    files = {"Economy/a.txt": RATES, "Sport/b.txt": FINAL, "Economy/c.csv": ODD, "d.png": "x"}
    for name, text in files.items():
        (path := galpi.folder / "in" / "news" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    options = "--folders --column title=Kopf --dates day-first --report refused.csv".split()
    status, output, messages = galpi.attempt("import", "in/news", *options)
    assert (status, messages) == (1, "in/news/d.png: files of its kind cannot be imported.\n")
    lines = map(json.loads, output.splitlines())
    assert [(line["file"], line["added"], line["import"]) for line in lines] == [
        ("in/news/Economy/c.csv", 1, 1),
        ("in/news", 2, 1),
    ]
    assert "news/d.png" in (galpi.folder / "refused.csv").read_text()
    [undone] = galpi.run("import", "--undo", "1")
    assert (undone["deleted"], undone["categories"]) == (3, 2)
