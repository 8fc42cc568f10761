"""A document that the analyser fails on, and an analyser that changes."""

import pytest

from catalog.corpus.models import Role
from catalog.filing.trying import file_text
from catalog.filing.why import why
from catalog.intake.direct import store_rows
from catalog.jobs.running import finish
from catalog.taxonomy.tree import Tree
from engine.text.analysis import Analyser
from engine.text.tokens import Text
from portal import pipeline, scheduler
from portal.management.verb import run_job
from tests.desk import Desk
from tests.faulty.sitecustomize import poisonous
from tests.news import COMET, FINANCE, about, item, labelled, overnight
from tests.outcome import outcome

BAD = item(
    "bad", "Comet seen again", f"RAISES {COMET[:90]}", "2026-03-04T09:30", categories="Sport"
)


@pytest.fixture
def faulty(desk, monkeypatch):
    monkeypatch.setattr(Analyser, "_scan", poisonous(Analyser._scan))
    desk.load([*labelled(), *overnight(), BAD])
    return desk


def test_the_rest_goes_on_as_if_the_document_had_not_come(faulty):
    calm = Desk("calm")
    calm.load([*labelled(), *overnight()])
    calm.train()
    faulty.train()
    found = outcome(faulty.corpus)
    assert found["documents"].pop("bad")["event"] is None
    assert found == outcome(calm.corpus)


def test_editors_are_told_once_and_can_open_it(capsys, faulty, client):
    said = "bad was set aside, as its text cannot be analysed: IndexError("
    faulty.train()
    assert capsys.readouterr().err.count(said) == 1
    client.force_login(faulty.member(Role.EDITOR))
    page, address = client.get("/c/main/jobs/").text, f"documents/{faulty.document('bad').pk}/"
    assert said in page and address in page
    assert "Comet seen again" in client.get(f"/c/main/{address}").text


def test_asking_why_it_is_not_filed_gives_the_cause(faulty):
    faulty.train()
    answer = why(faulty.document("bad"), Tree(faulty.corpus), faulty.category("Economy").pk)
    assert not answer.is_in and "cannot be analysed" in answer.machine


def test_no_page_analyses_it_again(faulty, client):
    faulty.train()
    client.force_login(faulty.member(Role.EDITOR))
    bad, other = (faulty.document(key).pk for key in ("bad", "comet"))
    assert "Comet seen again" in client.get(f"/c/main/documents/{bad}/?q=comet").text
    for address in (f"documents/{bad}/", f"documents/{bad}/why/", f"link/?a={other}&b={bad}"):
        assert "cannot be analysed" in client.get(f"/c/main/{address}").text


def test_one_that_was_found_before_is_still_listed_but_not_highlighted(desk, client, monkeypatch):
    desk.load([*overnight(), BAD])
    monkeypatch.setattr("engine.text.lexicon.ANALYSER_VERSION", 1000)
    monkeypatch.setattr(Analyser, "_scan", poisonous(Analyser._scan))
    desk.advance()
    client.force_login(desk.member(Role.READER))
    page = client.get("/c/main/search/?q=comet").text
    assert "Comet seen again" in page and "<mark>" in page


def test_such_a_text_is_filed_nowhere_when_it_is_only_tried(faulty):
    faulty.train()
    assert file_text(Tree(faulty.corpus), Text("", BAD["text"])) == ("", [])


def test_a_corrected_text_goes_through(faulty):
    faulty.load([{"id": "bad", "text": "Binoculars sold out."}])
    assert faulty.search("sold") == ["bad"] and not faulty.corpus.set_aside.exists()


def test_a_mended_analyser_takes_it_up(faulty, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr("engine.text.lexicon.ANALYSER_VERSION", 1000)
    faulty.advance()
    assert faulty.search("again") == ["bad"] and faulty.export()["bad"]["event"]
    assert not faulty.corpus.set_aside.exists()


def test_a_machine_that_lacks_memory_blames_no_document(desk, monkeypatch):
    def exhausted(self, texts):
        raise MemoryError

    monkeypatch.setattr(Analyser, "_scan", exhausted)
    run_job(desk.start(overnight()), advance=False)
    assert finish(pipeline.ADVANCE.request(desk.corpus.pk)).state == "failed"
    assert not desk.corpus.set_aside.exists()


def test_the_portal_works_while_a_new_analyser_goes_over_the_corpus(desk, monkeypatch):
    monkeypatch.setattr("catalog.rows.CHUNK", 5)
    monkeypatch.setattr(scheduler, "dispatch", lambda: None)
    desk.load(labelled() + overnight())
    desk.train()
    fresh, scan, seen = item("fresh", "Dividend", about(FINANCE, 99)), Analyser._scan, []

    def renaming(self, texts):
        found = scan(self, texts)
        found.terms = [term.replace("binocular", "fieldglass") for term in found.terms]
        return found

    monkeypatch.setattr("engine.text.lexicon.ANALYSER_VERSION", 1000)
    monkeypatch.setattr(Analyser, "_scan", renaming)
    scheduler.Scheduler().tick()

    def revisit(batch, revisit=pipeline.revisit):
        seen.append((len(desk.search("dockers")), desk.export().get("fresh", {}).get("filed")))
        if len(seen) == 2:
            store_rows(desk.corpus, "API", [fresh])
        revisit(batch)

    monkeypatch.setattr(pipeline, "revisit", revisit)
    assert finish(pipeline.ADVANCE.jobs(desk.corpus.pk).get(state="waiting")).state == "done"
    assert seen == [(2, None)] * 2 + [(2, ["Economy/Finance"])] * 4
    assert desk.search("binoculars") == ["comet"]

    calm = Desk("calm")
    calm.load(labelled() + overnight())
    calm.train()
    calm.load([fresh])
    assert outcome(desk.corpus) == outcome(calm.corpus)
