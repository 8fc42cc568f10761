import pytest
from django.urls import reverse

from catalog.clusters.making import CLUSTER
from catalog.corpus.models import Role
from catalog.feeds.following import add as add_feed
from catalog.filing import comparing
from catalog.filing.comparing import COMPARE
from engine.evaluate.sweeps import Trial
from portal import urls
from portal.accounts import welcome
from portal.accounts.models import User
from portal.briefings.models import Briefing
from portal.changes import labelling
from portal.management.verb import run_job
from portal.pipeline import IMPORT
from portal.profiles import following
from tests.desk import Desk
from tests.news import labelled, overnight

ANYONE, OWNER = "anyone who may read", "a signed-in reader"
# Each route: who gets in, and what its address names. A star marks those that take a POST.
ROUTES = {
    ANYONE: """home search categories category:category events event:event topics topic:topic
        first-stories document:document why:document link bulletin:bulletin
        term needs original:document clusters
        compare-clusterings clustering:clustering cluster:clustering:number""",
    OWNER: """profiles new-profile inbox:profile edit-profile:profile *mark-read:profile
        *delete-profile:profile *follow:kind:event choose-story:document *vote:profile:document
        *add-example:profile:document *remove-example:profile:document all-inboxes *mark saved
        *save:document *import-profile *pause-profile:profile *copy-profile:profile
        export-profile:profile learned:profile *tune-profile:profile why-delivered:profile
        alerts:profile briefings briefing:briefing print-briefing:briefing
        download-briefing:briefing:format *delete-briefing:briefing *remove-from-briefing:item
        *restore-to-briefing:item *brief-event:event *brief-document:document
        export:format new-clustering await-clustering:clustering_job""",
    Role.EDITOR: """*label:document history *undo:edit upload jobs *cancel-job:job *resume-job:job
        models model:version *publish:version policies policy:category review *review-decide compare
        *start-comparison *stop-comparison comparison:comparison export-comparison:comparison
        comparison-run:comparison:run *regroup-event:event *regroup-topic:topic proposals
        delete-document:document *upload-clicks feeds feeds-opml feed:feed *feed-act:feed
        preview-upload:origin import-report:import_job undo-import:import_job
        *pair:document:other *rename-cluster:clustering:number make-category:clustering:number
        *dismiss-proposal:clustering:number""",
    Role.ADMINISTRATOR: "breadth",
}
NEEDS = {route: need for need, routes in ROUTES.items() for route in routes.split()}


@pytest.fixture
def visit(desk, client, monkeypatch):
    """How a route of the corpus answers a user."""
    monkeypatch.setattr("portal.celery.run_job.apply_async", lambda *given, **options: None)
    monkeypatch.setattr(comparing, "trials", lambda size: [Trial("method", "svm", {}, size)])
    desk.load(overnight() + labelled(6))
    desk.train()
    document, sport = desk.document("comet"), desk.category("Sport")
    clustered = run_job(CLUSTER.request(desk.corpus.pk, options={"clusters": 2}))
    origin = document.origin
    origin.originals.create(corpus=desk.corpus, document=document, name="a.txt", size=0)
    ids = {
        "origin": origin.pk,
        "import_job": IMPORT.jobs(desk.corpus.pk).first().pk,
        "feed": add_feed(desk.corpus, "https://example.org/rss")[0].pk,
        "clustering_job": clustered.pk,
        "clustering": clustered.result["clustering"],
        "number": 1,
        "other": desk.document("strike").pk,
        "category": sport.pk,
        "document": document.pk,
        "event": document.report.event_id,
        "topic": document.report.event.topic_id,
        "bulletin": desk.corpus.bulletins.create(key="evening", text="News").pk,
        "edit": labelling.label(desk.member(Role.EDITOR), document, sport, True).pk,
        "job": desk.corpus.jobs.first().pk,
        "comparison": run_job(COMPARE.request(desk.corpus.pk)).pk,
    } | {"version": 1, "run": 0, "kind": "event", "format": "csv"}

    def visit(route, user, owner=None, corpus="main"):
        name, *named = route.lstrip("*").split(":")
        reader = owner or user or desk.member(Role.READER)
        if "profile" in named:
            ids["profile"] = following.follow(reader, document).pk
        if {"briefing", "item"} & set(named):
            briefing = Briefing.objects.create(corpus=desk.corpus, user=reader)
            ids.update(
                briefing=briefing.pk, item=briefing.items.create(document=document, position=0).pk
            )
        client.force_login(user) if user else client.logout()
        address = reverse(name, args=[corpus, *map(ids.get, named)])
        form = {"category": sport.pk, "verdict": "yes", "a": document.pk, "action": "pause"}
        response = (client.post if route[0] == "*" else client.get)(
            address, form if name != "review" else {}
        )
        if "login" in response.get("Location", ""):
            return "sign in"
        return "ok" if response.status_code in (200, 302) else response.status_code

    return visit


def test_every_route_has_an_expectation():
    expected = {route.lstrip("*").partition(":")[0] for route in NEEDS}
    assert {route.name for route in urls.in_a_corpus} == expected


def test_each_role_gets_its_pages_and_no_others(desk, visit):
    outsider = Desk("other").member(Role.ADMINISTRATOR)
    for route, need in NEEDS.items():
        least = need if isinstance(need, Role) else Role.READER
        expected = ["sign in", 404, *("ok" if role >= least else 403 for role in Role)]
        visitors = [None, outsider, *map(desk.member, Role)]
        assert [visit(route, user) for user in visitors] == expected, route


def test_an_open_corpus_admits_anonymous_readers_to_reading_alone(desk, visit):
    desk.corpus.is_public = True
    desk.corpus.save()
    for route, need in NEEDS.items():
        assert visit(route, None) == ("ok" if need == ANYONE else "sign in"), route


def test_nothing_is_reached_through_another_corpus_or_by_another_user(desk, visit):
    outsider = Desk("other").member(Role.ADMINISTRATOR)
    for route in NEEDS:
        if (":" in route and route != "export:format") or route == "link":
            assert visit(route, outsider, corpus="other") == 404, route
        if {"profile", "briefing", "item"} & set(route.split(":")[1:]):
            assert visit(route, desk.member(Role.EDITOR), desk.member(Role.READER)) == 404, route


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
