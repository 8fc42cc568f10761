from playwright.sync_api import expect

from tests.browser.steps import follow, press, upload
from tests.feeds import entry, rss
from tests.news import STRIKE, item, overnight
from tests.servers import web_server


def publish(site, rows):
    """A feed for each source, and a feed reader's list of them."""
    outlines = ""
    for source in {row["source"] for row in rows}:
        entries = (
            entry(r["title"], r["text"], link=f"{site.url}/{r['id']}", pubDate=r["published"] + "Z")
            for r in rows
            if r["source"] == source
        )
        body = rss(*entries, title=source)
        site.routes[f"/{source}"] = lambda request, body=body: request.answer(body=body)
        outlines += f'<outline type="rss" text="{source}" xmlUrl="{site.url}/{source}"/>'
    return f'<opml version="2.0"><body>{outlines}</body></opml>'


def test_an_analysts_week(galpi, page, box):
    galpi.environment["GALPI_ALLOWED_NETWORKS"] = "127.0.0.1"
    galpi.run("corpus", "main", "--description", "The port desk")
    galpi.environment["EMAIL_URL"] = f"smtp://127.0.0.1:{box.port}"
    with web_server() as site, galpi.serving() as server:
        page.goto(server.link)
        page.goto(f"{server.url}/c/main/profiles/")
        follow(page, "Make a profile")
        page.get_by_label("Query").fill("dockers")
        press(page, "Save the profile")
        inbox = page.url

        (galpi.folder / "feeds.opml").write_text(publish(site, overnight()))
        follow(page, "Feeds")
        page.get_by_label("File", exact=True).set_input_files(galpi.folder / "feeds.opml")
        press(page, "Import")
        galpi.run("feeds", "poll")

        follow(page, "Home")  # the overnight events, by keyboard
        page.wait_for_load_state()
        page.keyboard.press("j")
        page.keyboard.press("j")
        expect(page.locator(".group a:focus")).to_have_text("Comet with two tails photographed")
        page.keyboard.press("k")
        page.keyboard.press("o")
        expect(page.locator("h1")).to_contain_text("strike")

        follow(page, "Home")
        follow(page, "Timeline")
        expect(page.locator(".summary")).to_contain_text("4 Mar")
        press(page, "Follow this topic")
        story = page.url
        later = item("on", "Halvern dockers' strike enters second day", STRIKE[:150], "2026-03-05")
        upload(page, galpi.file([later], "later.jsonl"))
        expect(page.get_by_text("1 added")).to_be_visible()
        follow(page, "Browse the corpus")
        page.goto(story)
        expect(page.get_by_text("enters second day")).to_be_visible()
        expect(page.get_by_text("Comet with two tails")).to_have_count(0)

        follow(page, "Home")
        page.get_by_role("link", name=" reports").first.click()
        reports = page.locator(".tickable")
        page.get_by_role("checkbox", name="Halvern dockers strike over pay").check()
        before = reports.count()
        press(page, "Split off the ticked")
        expect(reports).not_to_have_count(before)
        press(page, "Undo")
        expect(reports).to_have_count(before)
        press(page, "Add to the briefing")

        page.goto(inbox)
        follow(page, "Why not?")
        page.get_by_label("Which document did you expect?").fill(f"{site.url}/comet")
        press(page, "Explain")
        expect(page.locator(".card h3")).to_have_text("Comet with two tails photographed")

        follow(page, "Profiles")
        follow(page, "Briefings")
        page.locator("main").get_by_role("link", name="Briefing of").click()
        page.get_by_label("Note").fill("Fruit exports are at risk.")
        with page.expect_download() as sent:
            press(page, "Download as CSV")
        sheet = sent.value.path().read_text()
        assert "Fruit exports are at risk." in sheet and f"{site.url}/strike" in sheet

        galpi.script('User.objects.update(email="kim@example.org")')
        page.reload()
        press(page, "E-mail it to me")
        expect(page.get_by_text("Sent to kim@example.org")).to_be_visible()
        assert "Fruit exports are at risk." in box.mails[0].get_body(["plain"]).get_content()
