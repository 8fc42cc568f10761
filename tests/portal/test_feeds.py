import gzip
import json
import threading
from datetime import UTC, datetime, timedelta
from io import BytesIO
from ipaddress import ip_network

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from catalog import outbound
from catalog.corpus.models import Role
from catalog.feeds import fetching, following, hosts, timing
from catalog.feeds.polling import Poller
from catalog.jobs.models import Job
from portal import polling
from portal.alerts.models import Alert, Channel, Kind
from portal.alerts.sending import SEND
from portal.changes import documents
from portal.profiles.models import Profile
from tests.feeds import Site, entry, rss
from tests.installation import wait_for
from tests.news import COMET, STRIKE, STRIKE_AGAIN
from tests.servers import web_server

NEWS = rss(entry("Dockers strike", STRIKE, guid="1"))
PAGE = f"<html><nav>Menu</nav><article><p>{STRIKE}</p><p>{STRIKE_AGAIN}</p></article>".encode()


@pytest.fixture
def site(desk, settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    with web_server() as server:
        yield Site(desk, server)


@pytest.fixture
def editor(desk, client):
    client.force_login(desk.member(Role.EDITOR))
    return client


def page(name="feeds", *arguments):
    return reverse(name, args=["main", *arguments])


def minutes(feed):
    return round((feed.due - feed.polled) / timedelta(minutes=1))


def test_idle_polls_are_conditional_and_leave_no_rows_behind(site, desk):
    feed = site.follow()
    site.serve(NEWS, headers={"ETag": '"7"', "Last-Modified": "Sat, 30 May 2026 12:00:00 GMT"})
    site.poll()
    jobs = Job.objects.count()
    for status in (304, 304, 200):
        site.serve(NEWS if status == 200 else b"", status=status)
        assert site.poll(feed).health == "working"
        headers = site.asked("/rss")[-1].headers
        assert (headers["If-None-Match"], headers["If-Modified-Since"][:3]) == ('"7"', "Sat")
    assert site.stored("source") == ["Harbour Post"]
    assert (Job.objects.count(), desk.corpus.imports.count()) == (jobs, 1)


def test_ten_items_with_one_guid_are_ten_documents_also_after_the_next_polls(site):
    site.follow()
    items = [entry(f"Story {n}", guid="same") for n in range(10)]
    for listed in (items[:1], items, items[::-1], items[7:8], items):
        site.serve(rss(*listed))
        site.poll()
    assert site.stored() == [f"Story {n}" for n in range(10)]


def test_a_correction_and_a_second_feeds_copy_make_one_entry_and_one_alert(site, desk, editor):
    user, now = desk.member(Role.EDITOR), timezone.now().isoformat()
    profile = Profile.objects.create(
        corpus=desk.corpus, user=user, name="W", query="dockers OR comet"
    )
    Channel.objects.create(profile=profile, user=user, kind=Kind.FEED)
    site.follow()
    old = entry("An old comet", COMET, guid="0", pubDate="2001-01-01")
    site.serve(rss(old, entry("Dockers strke", STRIKE, guid="1", pubDate=now)))
    site.poll(advance=True)
    site.serve(rss(entry("Dockers strike", STRIKE, guid="2", pubDate=now)))
    site.serve(
        rss(entry("Dockers strike", STRIKE, guid="1", pubDate=now), title="Quay Times"), "/other"
    )
    site.follow("/other")
    site.poll(advance=True)
    assert (len(site.stored()), len(desk.search("dockers")), Alert.objects.count()) == (4, 1, 1)
    shown = editor.get(page("search"), {"q": "dockers"}).text
    assert "Harbour Post" in shown and "Quay Times" in shown


def test_four_failures_back_off_show_and_mend_unaided(site, editor):
    feed = site.follow()
    site.serve(status=503)
    assert [minutes(site.poll(feed)) for _ in range(4)] == [1, 2, 4, 8]
    assert "overloaded (503). It has failed 4 times" in editor.get(page()).text
    site.serve(NEWS)
    assert (minutes(site.poll(feed)), site.stored()) == (30, ["Dockers strike"])
    assert "(503)" not in editor.get(page()).text
    assert timing.after_failure(10**6, timedelta()) == timing.LONGEST_RETRY


@pytest.mark.parametrize(
    ("status", "headers", "head", "expected"),
    [
        (429, {"Retry-After": "7200"}, "", 120),
        (200, {"Cache-Control": "public, max-age=3600"}, "", 60),
        (200, {"Cache-Control": "no-cache, max-age=3600"}, "", 30),
        (200, {"Expires": "Thu, 01 Jan 2099 00:00:00 GMT"}, "", 360),
        (200, {}, "<ttl>90</ttl>", 90),
    ],
)
def test_a_servers_wish_for_rest_is_heeded(site, status, headers, head, expected):
    site.serve(rss(head=head), status=status, headers=headers)
    assert minutes(site.poll(site.follow())) == expected
    polling.request_polling()
    assert not Job.objects.filter(state="waiting").exists()


def test_a_date_without_a_zone_is_in_the_feeds_and_follows_its_correction(site):
    site.serve(rss(entry("A", guid="1", pubDate="2026-05-30 12:00")))
    feed = site.poll(site.follow(time_zone="Asia/Shanghai"))
    assert site.stored("published") == [datetime(2026, 5, 30, 4, tzinfo=UTC)]
    feed.time_zone = "Asia/Seoul"
    following.save(feed)
    site.poll()
    assert site.stored("published") == [datetime(2026, 5, 30, 3, tzinfo=UTC)]


def test_categories_become_labels_only_on_request(site, desk):
    site.serve(rss(entry("A", guid="1", category="Work/Ports")))
    feed = site.poll(site.follow())
    assert not desk.category("Work")
    feed.categories = True
    following.save(feed)
    site.poll()
    assert [row["categories"] for row in desk.export().values()] == [["Work/Ports"]]


@pytest.mark.parametrize(("status", "path"), [(301, "/new"), (302, "/rss")])
def test_only_a_permanent_redirect_moves_a_feed_and_its_documents_stay_the_same(site, status, path):
    site.serve(NEWS)
    feed = site.poll(site.follow())
    site.serve(status=status, headers={"Location": "/new"})
    site.serve(status=404, path="/new")
    assert site.poll(feed).address == f"{site.url}/rss"
    site.serve(NEWS, "/new")
    assert (site.poll(feed).address, len(site.stored())) == (site.url + path, 1)


def test_a_sites_address_leads_to_its_feed_once(site):
    home = b'<html><link rel="alternate" type="application/rss+xml" href="rss"><p>Welcome'
    site.serve(NEWS)
    for path in ("/", "/about"):
        site.serve(home, path)
    assert site.poll(site.follow("/")).address == f"{site.url}/rss"
    assert "followed already, as “Harbour Post”" in site.poll(site.follow("/about")).problem
    assert "not an RSS, Atom or JSON feed" in site.poll(site.follow("/empty")).problem
    assert site.stored() == ["Dockers strike"]


def test_full_text_is_fetched_once_and_a_failure_keeps_the_summary(site):
    feed = site.follow(full_text=True)
    site.serve(PAGE, "/a")
    site.serve(path="/b", status=404)
    for title in ("A", "A, corrected"):
        site.serve(rss(entry(title, "In short.", link="/a"), entry("B", "Brief.", link="/b")))
        site.poll()
        brief, full = site.stored("text")
        assert brief == "Brief." and STRIKE_AGAIN in full and "Menu" not in full
        assert site.stored() == [title, "B"]
    assert (len(site.asked("/a")), len(site.asked("/b"))) == (1, 1)
    assert site.poll(feed).health == "working"


def test_pages_that_find_no_time_come_with_the_next_poll(site, monkeypatch):
    monkeypatch.setattr(fetching, "ARTICLES_SECONDS", 0)
    site.serve(rss(*(entry(n, link=f"/{n}") for n in "abc")))
    for name in "abc":
        site.serve(PAGE, f"/{name}")
    site.poll(site.follow(full_text=True))
    assert [STRIKE in text for text in site.stored("text")] == [True] * 3


def test_a_deleted_document_stays_away_though_its_feed_is_added_again(site, desk):
    site.serve(NEWS)
    feed = site.poll(site.follow())
    documents.delete(desk.corpus, site.stored("pk"))
    feed.delete()
    assert site.poll(site.follow()).succeeded and site.stored() == []


def test_a_host_gets_few_requests_at_a_time_and_its_stalling_delays_no_other(site, desk):
    go_on = threading.Event()
    for n in range(hosts.AT_A_TIME + 3):
        site.server.routes[f"/{n}"] = lambda r: (go_on.wait(), r.answer(200, rss(entry("Late"))))
        site.follow(f"/{n}")
    with web_server() as server, Poller(lambda: None) as poller:
        other = Site(desk, server)
        other.serve(NEWS)
        other.follow()
        poller.add(desk.corpus.feeds.all())
        try:
            wait_for(lambda: poller.step() or site.stored(), "the quick feed")
            wait_for(lambda: len(site.server.requests) >= hosts.AT_A_TIME, "the slow ones")
            assert (site.stored(), len(site.server.requests)) == (
                ["Dockers strike"],
                hosts.AT_A_TIME,
            )
            desk.corpus.feeds.filter(address__endswith="/0").delete()
        finally:
            go_on.set()
        wait_for(lambda: poller.step() or not poller.is_busy, "the rest")
    assert site.stored().count("Late") == hosts.AT_A_TIME + 2


def test_polling_gives_way_to_a_job_that_finds_no_thread(site, desk, monkeypatch):
    monkeypatch.setattr(polling, "LOOK", 0.001)
    Job.objects.filter(pk=SEND.request(desk.corpus.pk).pk).update(created="2020-01-01T00:00Z")
    for n in range(12):
        site.follow(f"/{n}")
    site.poll()
    assert 0 < desk.corpus.feeds.exclude(polled=None).count() < 12


def test_limits_and_the_guard_are_named_as_causes(site, settings, monkeypatch):
    feed, bomb = site.follow(), gzip.compress(b" " * (outbound.MOST_BYTES + 1), 1)
    site.serve(bomb, headers={"Content-Encoding": "gzip"})
    assert "larger than 20,000,000 bytes" in site.poll(feed).problem
    monkeypatch.setattr(fetching, "SECONDS", 0.05)
    site.server.routes["/rss"] = lambda request: request.rfile.read(1)
    assert "did not answer in time" in site.poll(feed).problem
    settings.ALLOWED_NETWORKS = []
    assert "not a public address" in site.poll(feed).problem


def test_a_password_reaches_its_server_and_editors_alone(site, desk, editor):
    feed, _ = following.add(desk.corpus, site.url.replace("//", "//me:sesame@") + "/old")
    site.serve(path="/old", status=301, headers={"Location": f"{site.url}/rss"})
    site.serve(rss(entry("A", link="/a"), title=""))
    site.poll()
    assert site.asked("/rss")[0].headers["Authorization"] == "Basic bWU6c2VzYW1l"
    everything = [desk.corpus.documents, desk.corpus.imports, desk.corpus.jobs]
    assert site.stored() and "sesame" not in str([list(rows.values()) for rows in everything])
    assert "sesame" in editor.get(page("feed", feed.pk)).text
    with web_server() as stranger:
        site.serve(status=302, headers={"Location": stranger.url})
        site.poll()
        assert "Authorization" not in stranger.requests[0].headers
    editor.force_login(desk.member(Role.READER))
    for address in (page(), page("feed", feed.pk), page("feeds-opml")):
        assert editor.get(address).status_code == 403


def test_an_editor_adds_pauses_resumes_and_removes_a_feed(site, desk, editor):
    site.serve(rss(entry("Old news", pubDate="2020-01-01")))
    assert "follows no feed yet" in editor.get(page()).text
    assert "must look like" in editor.post(page(), {"action": "add", "address": "news"}).text
    editor.post(page(), {"action": "add", "address": f"{site.url}/rss"})
    feed = desk.corpus.feeds.get()
    for action, polls in (("pause", 0), ("poll", 1)):
        editor.post(page("feed-act", feed.pk), {"action": action})
        site.poll()
        assert len(site.asked("/rss")) == polls
    assert "has had nothing new for" in editor.get(page(), {"health": "silent"}).text
    assert "No feed fits" in editor.get(page(), {"health": "failing"}).text
    settings = {"address": feed.address, "title": "Port", "minutes": 5}
    assert "must look" in editor.post(page("feed", feed.pk), settings | {"address": "?"}).text
    editor.post(page("feed", feed.pk), settings)
    assert minutes(site.poll(feed)) == 5
    exported = editor.get(page("feeds-opml")).content
    editor.post(page("feed-act", feed.pk), {"action": "remove"})
    assert (desk.corpus.feeds.count(), site.stored()) == (0, ["Old news"])
    for content, said in ((b"<p>", "lists no feeds"), (exported, "Feeds added: 1.")):
        upload = {"action": "import", "file": BytesIO(content)}
        assert said in editor.post(page(), upload, follow=True).text
    site.poll()
    assert (str(desk.corpus.feeds.get()), site.stored()) == ("Port", ["Old news"])


def test_the_command_adds_polls_lists_and_exports(site, capsysbinary, tmp_path):
    def feeds(*arguments):
        call_command("feeds", *map(str, arguments))
        return capsysbinary.readouterr().out

    site.serve(NEWS)
    added = json.loads(feeds("add", "--minutes", 5, f"{site.url}/rss"))
    polled = json.loads(feeds("poll"))
    assert (polled["added"], polled["health"], polled["minutes"]) == (1, "working", 5)
    assert len(site.desk.search("dockers")) == 1
    (tmp_path / "a.opml").write_bytes(feeds("export"))
    assert json.loads(feeds("import", tmp_path / "a.opml", "--corpus", "other"))["added"] == 1
    assert json.loads(feeds("list", "--corpus", "other"))["title"] == "Harbour Post"
    assert json.loads(feeds("pause", added["id"]))["health"] == "paused"
    with pytest.raises(CommandError, match="No feed has the id x"):
        feeds("remove", "x")
    assert json.loads(feeds("remove", added["id"])) == {"removed": 1}


def test_a_guid_that_is_used_again_for_other_news_overwrites_nothing(site):
    site.follow()
    for title, text in [("Strike", STRIKE), ("Comet seen", COMET), ("Comet seen again", COMET)]:
        site.serve(rss(entry(title, text, guid="status")))
        site.poll()
    assert {"Strike", "Comet seen"} <= set(site.stored())


@pytest.mark.parametrize("shared", [{"title": "Notice"}, {"title": "", "link": "http://a.test/"}])
def test_notices_that_only_their_text_tells_apart_are_all_kept(site, shared):
    site.follow()
    texts = [STRIKE, COMET, "The library is closed on Monday for the annual stocktaking."]
    for text in texts:
        site.serve(rss(entry(description=text, **shared)))
        site.poll()
    assert site.stored("text") == sorted(texts)


def test_a_bare_headline_that_grows_stays_one_document(site):
    site.follow()
    for title in ("Fire", "Fire closes the port"):
        site.serve(rss(entry(title, guid="tag:a.test,2026:1")))
        site.poll()
    assert site.stored() == ["Fire closes the port"]


def test_a_feed_that_breaks_off_inside_an_item_spoils_no_document(site):
    site.follow()
    strike = f"<item><guid>1</guid><title>Strike</title><description>{STRIKE}</description></item>"
    later = rss(entry("Comet seen", COMET, guid="2"), strike)
    for body in (rss(strike), later[:-60], later[: later.rindex(b"</guid>")]):
        site.serve(body)
        site.poll()
    assert site.stored("text") == sorted([STRIKE, COMET])


def test_a_new_name_becomes_the_source_of_the_items_still_listed(site):
    site.serve(NEWS)
    feed = site.poll(site.follow())
    feed.title = "Port News"
    following.save(feed)
    site.poll()
    assert site.stored("source") == ["Port News"]


def test_a_feed_of_one_notice_goes_on_after_the_first_has_been_deleted(site, desk):
    def publish(title, text, day):
        site.serve(rss(entry(title, text, guid="notice", pubDate=f"2026-03-0{day}T09:00Z")))
        site.poll()

    site.follow()
    publish("Strike", STRIKE, 1)
    documents.delete(desk.corpus, site.stored("pk"))
    publish("Strike, corrected", STRIKE, 1)
    publish("Comet", COMET, 2)
    publish("Comet", COMET, 2)
    assert site.stored() == ["Comet"]


def test_a_guid_that_is_no_address_becomes_no_link(site):
    site.follow()
    site.serve(rss("<item><guid>17</guid><title>Strike</title></item>"))
    site.poll()
    assert site.stored("url") == [""]
