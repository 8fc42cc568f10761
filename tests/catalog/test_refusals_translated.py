"""A reason for a refusal reaches a user in their language, also from a worker."""

import ast
from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone, translation

from catalog.corpus.models import Refusal, Role
from catalog.jobs import queue
from catalog.jobs.models import Job
from catalog.jobs.running import finish
from portal.pipeline import ADVANCE, IMPORT
from tests.feeds import Site
from tests.servers import web_server
from tests.shared import ROOT

TABLE = b"title,date\nGood,2026-03-04\nBad,soon\n"
ERRORS = {"BadFile", "BadRow", "NoHeader", "JobError", "Unavailable", "Trouble"}


@pytest.fixture
def upload(desk, client, monkeypatch):
    """By an editor, after which the job runs outside the request. Gives the page of jobs."""
    monkeypatch.setattr("portal.pages.intake.jobs.dispatch", lambda: None)
    client.force_login(desk.member(Role.EDITOR))

    def send(language, name, content):
        headers = {"Accept-Language": language}
        client.post("/c/main/upload/", {"file": SimpleUploadedFile(name, content)}, headers=headers)
        finish(IMPORT.jobs(desk.corpus.pk).get())
        return client.get("/c/main/jobs/", headers=headers).text

    return send


@pytest.mark.parametrize(
    ("language", "place", "cause"),
    [
        ("en", "line 3", "is not a date"),
        ("ko", "3행", "날짜가 아닙니다"),
        ("zh-hans", "第 3 行", "不是日期"),
        ("ru", "строка 3", "не дата"),
    ],
)
def test_a_refused_row_is_explained_in_the_uploaders_language(upload, language, place, cause):
    assert cause in upload(language, "news.csv", TABLE)
    reported = Refusal.objects.get()
    assert reported.place == place and cause in reported.cause
    assert Job.objects.get(function=IMPORT.function).result["refusals"] == [[3, reported.cause]]


def test_a_refused_file_is_too(upload):
    assert "news.zip: файл повреждён или обрезан." in upload("ru", "news.zip", b"no archive")


def test_a_limit_is_written_as_the_language_writes_numbers(upload):
    assert "длиннее 2\xa0000 символов" in upload("ru", "news.csv", b"title\n" + b"x" * 2001)


def test_a_job_that_no_user_asked_for_stays_english(desk):
    with translation.override("ko"):
        [(_, cause)] = finish(desk.start(TABLE, "news.csv")).result["refusals"]
    assert cause == "'soon' is not a date; write it as 2026-03-04"


def test_the_death_of_a_users_job_is_told_in_their_language(desk):
    with translation.override("ru"):
        ADVANCE.request(desk.corpus.pk, desk.member(Role.EDITOR))
    lapsed = timezone.now() - timedelta(minutes=1)
    Job.objects.update(state="running", lease_until=lapsed, lapses=queue.MOST_LAPSES)
    queue.sweep()
    assert "нехватки памяти" in Job.objects.get(state="failed").error


def test_each_feeds_trouble_is_told_in_the_language_of_whoever_added_it(desk, settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    with web_server() as server:
        site = Site(desk, server)
        for language in ("en", "ko"):
            site.serve(b"<p>A page</p>", f"/{language}")
            with translation.override(language):
                site.follow(f"/{language}")
        site.poll()
    assert [feed.problem for feed in desk.corpus.feeds.order_by("pk")] == [
        "The answer cannot be read: it is not an RSS, Atom or JSON feed.",
        "응답을 읽을 수 없습니다: RSS, Atom 또는 JSON 피드가 아닙니다.",
    ]


def test_no_refusal_is_written_without_being_marked_for_translation():
    unmarked = [
        f"{path}:{node.lineno}"
        for path in (ROOT / "catalog").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in ERRORS
        and isinstance(node.args[0], ast.Constant | ast.JoinedStr)
    ]
    assert unmarked == []
