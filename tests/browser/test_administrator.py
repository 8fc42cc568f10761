from playwright.sync_api import expect

from tests.browser.steps import follow, press, upload
from tests.installation import Installation
from tests.news import FINANCE, SPORT, about, item, labelled

TAXONOMY = (
    "path,code,description\nEconomy/Finance,0401,Banks and loans\nSport,1500,Teams and coaches\n"
)


def labels(galpi):
    return {row["id"]: row["categories"] for row in galpi.run("export")}


def test_an_administrators_first_day(galpi, page):
    galpi.run("corpus", "main", "--description", "The first day")
    (galpi.folder / "tree.csv").write_text(TAXONOMY)
    waiting = [
        item(at, f"Story {at}", about([FINANCE, SPORT][at % 2], 100 + at)) for at in range(20)
    ]
    waiting.append(item("chess", "Chess final drawn", "Both grandmasters kept their queens."))
    with galpi.serving() as server:
        home = f"{server.url}/c/main/"
        page.goto(server.link)
        page.goto(f"{home}categories/")
        follow(page, "Import a taxonomy from CSV, XLSX or SKOS")
        page.get_by_label("File").set_input_files(galpi.folder / "tree.csv")
        press(page, "Preview")
        expect(page.get_by_text("no cycles, orphans or repeats")).to_be_visible()
        press(page, "Confirm")

        page.goto(home)  # with no labels at all, the names give the review queue its suggestions
        upload(page, galpi.file(waiting))
        expect(page.locator(".job.done", has_text="Learn from")).to_be_visible()
        follow(page, "Browse the corpus")
        follow(page, "Review")
        page.wait_for_load_state()
        page.keyboard.press("Enter")
        expect(page.locator(".complete")).to_have_count(1)
        page.keyboard.press("u")
        expect(page.locator(".complete")).to_have_count(0)
        upload(page, galpi.file(labelled(20), "examples.jsonl"))
        expect(page.get_by_text("40 examples")).to_be_visible()

        follow(page, "Filing")
        follow(page, "Rules and targets")
        follow(page, "Sport")
        page.get_by_label("Include rule").fill("chess")
        page.get_by_label("Precision target").fill("95")
        press(page, "Preview")
        expect(page.locator(".card mark")).to_have_text("Chess")
        expect(page.locator("tr.chosen")).to_contain_text("95%")
        press(page, "Save")
        page.goto(f"{home}jobs/")
        follow(page, "Browse the corpus")
        page.goto(f"{home}search/?q=chess")
        follow(page, "Chess final drawn")
        follow(page, "Why?")
        expect(page.locator("#answer")).to_contain_text("matches the include rule")

        follow(page, "Filing")
        follow(page, "Compare methods")
        press(page, "Start the comparison")
        expect(page.get_by_text("Best method:")).to_be_visible()
        page.locator("tr", has_text="Rocchio").get_by_role("link", name="Train with").click()
        expect(page.get_by_label("Neighbours, k")).to_be_disabled()  # Rocchio has no such option
        press(page, "Train")
        follow(page, "See what would move")
        expect(page.get_by_text("documents tried would change category")).to_be_visible()
        press(page, "Publish this version")
        expect(page.locator("tr.chosen")).to_contain_text("Rocchio")
        page.locator("tr", has_text="Support vector").first.get_by_role("link").click()
        press(page, "Restore this version")
        expect(page.locator("tr.chosen")).to_contain_text("Support vector")

        follow(page, "Members")
        page.get_by_role("radio", name="Editor").check()
        press(page, "Invite")
        colleague = page.context.browser.new_page()
        colleague.goto(page.get_by_label("Copy the link now").input_value())
        colleague.get_by_label("Username").fill("joon")
        for field in colleague.get_by_label("Password").all():
            field.fill("a long pass phrase")
        press(colleague, "Make my account")
        expect(colleague.get_by_role("link", name="Review")).to_be_visible()
        galpi.run("backup", "first-day.zip")

    with Installation(galpi.folder / "elsewhere") as restored:
        restored.folder.mkdir()
        restored.run("restore", galpi.folder / "first-day.zip")
        assert labels(restored) == labels(galpi) and len(labels(galpi)) == 61
