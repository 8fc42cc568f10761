import pytest
from django.urls import reverse

from catalog.corpus.models import Role
from catalog.filing import comparing
from catalog.filing.comparing import COMPARE
from engine.evaluate.sweeps import Trial
from portal import urls
from portal.accounts import welcome
from portal.accounts.models import User
from portal.changes import labelling
from portal.management.verb import run_job
from portal.profiles.models import Profile
from tests.desk import Desk
from tests.news import labelled, overnight

OPEN = "home search categories category events event topic document why".split()
PERSONAL = "profiles new-profile inbox edit-profile mark-read delete-profile".split()
FILING = "why policy model publish comparison export-comparison comparison-run".split()
POSTED = """label undo mark-read delete-profile cancel-job resume-job publish review-decide
    start-comparison stop-comparison""".split()
EDITORS = """label history undo upload jobs cancel-job resume-job models model publish policies
    policy review review-decide compare start-comparison stop-comparison comparison
    export-comparison comparison-run""".split()


@pytest.fixture
def visit(desk, client, monkeypatch):
    """How a page of the corpus answers a user."""
    monkeypatch.setattr("portal.celery.run_job.apply_async", lambda *given, **options: None)
    monkeypatch.setattr(comparing, "trials", lambda size: [Trial("method", "svm", {}, size)])
    desk.load(overnight() + labelled(6))
    desk.train()
    comparison = run_job(COMPARE.request(desk.corpus.pk))
    document, sport = desk.document("comet"), desk.category("Sport")
    edit = labelling.label(desk.member(Role.EDITOR), document, sport, True)
    ids = {"category": sport.pk, "event": document.report.event_id, "undo": edit.pk}
    ids |= {"topic": document.report.event.topic_id, "document": document.pk, "label": document.pk}
    ids |= dict.fromkeys(["cancel-job", "resume-job"], desk.corpus.jobs.first().pk)
    ids |= {"why": document.pk, "policy": sport.pk, "model": 1, "publish": 1}
    ids |= dict.fromkeys(["comparison", "export-comparison", "comparison-run"], comparison.pk)

    def visit(name, user, owner=None, corpus="main"):
        owner = owner or user or desk.member(Role.READER)
        profile = Profile.objects.create(corpus=desk.corpus, user=owner, name="P", query="x")
        pk = (ids | dict.fromkeys(PERSONAL[2:], profile.pk)).get(name)
        client.force_login(user) if user else client.logout()
        address = reverse(name, args=[corpus, *[pk] * bool(pk), *[0] * name.endswith("-run")])
        form = {"category": sport.pk, "verdict": "yes"}
        response = client.post(address, form) if name in POSTED else client.get(address)
        if "login" in response.get("Location", ""):
            return "sign in"
        return "ok" if response.status_code in (200, 302) else response.status_code

    return visit


def test_every_route_has_an_expectation():
    assert {route.name for route in urls.in_a_corpus} == {*OPEN, *PERSONAL, *EDITORS}


def test_each_role_gets_its_pages_and_no_others(desk, visit):
    outsider = Desk("other").member(Role.ADMINISTRATOR)
    for name in OPEN + PERSONAL + EDITORS:
        visitors = [None, outsider, desk.member(Role.READER), desk.member(Role.EDITOR)]
        expected = ["sign in", 404, 403 if name in EDITORS else "ok", "ok"]
        assert [visit(name, user) for user in visitors] == expected, name


def test_an_open_corpus_admits_anonymous_readers_to_reading_alone(desk, visit):
    desk.corpus.is_public = True
    desk.corpus.save()
    for name in OPEN + PERSONAL + EDITORS:
        assert visit(name, None) == ("ok" if name in OPEN else "sign in"), name


def test_nothing_is_reached_through_another_corpus_or_by_another_user(desk, visit):
    outsider = Desk("other").member(Role.ADMINISTRATOR)
    for name in ["category", "event", "topic", "document", "label", "undo", *PERSONAL[2:], *FILING]:
        assert visit(name, outsider, corpus="other") == 404, name
    for name in PERSONAL[2:]:
        assert visit(name, desk.member(Role.EDITOR), owner=desk.member(Role.READER)) == 404, name


def test_the_first_link_works_once_and_leads_nowhere_else(db, client):
    user = welcome.first_administrator()
    assert not user.has_usable_password()
    link = welcome.link(user, "//example.org/")
    assert client.get(link)["Location"] == "/"
    assert client.get(reverse("new-corpus")).status_code == 200
    client.logout()
    assert client.get(link).status_code == 410


def test_guessing_passwords_is_throttled_and_the_admin_has_no_login_of_its_own(db, client):
    User.objects.create_user("guessed", password="right-one-1")
    for password in ["wrong"] * 5 + ["right-one-1"]:
        response = client.post(reverse("account_login"), {"login": "guessed", "password": password})
    assert b"Too many failed login attempts" in response.content
    assert client.get("/admin/login/")["Location"].startswith(reverse("account_login"))
