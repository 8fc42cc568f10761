"""The taxonomy, labels, filing, topics, clusters, profiles and jobs, through the API."""

import pytest

from catalog.corpus.models import Role
from portal.management.verb import run_job
from tests.caller import Caller
from tests.news import SPORT, about, labelled, overnight


@pytest.fixture
def call(desk):
    desk.load(overnight() + labelled())
    return Caller(desk.member(Role.EDITOR))


def finish(desk, job):
    return run_job(desk.corpus.jobs.get(pk=job["id"]))


def test_changes_to_the_taxonomy_are_in_the_undo_log(desk, call):
    before = call.walk("categories", limit=2)
    given = {"name": " Ball  games", "parent": "Sport", "names": {"KO": "구기"}, "code": "B"}
    added = call("POST", "categories", given)
    assert (added["path"], added["names"]) == ("Sport/Ball games", {"ko": "구기"})
    own, sport = f"categories/{added['id']}", f"categories/{added['parent']}"
    assert call.refusal("POST", "categories", {"name": "sport"}) == (422, "name")
    assert call.refusal("POST", "categories", {"name": "New", "code": "B"}) == (422, "code")
    assert call.refusal("PATCH", sport, {"parent": added["id"]}) == (422, "parent")
    assert call.refusal("POST", f"{sport}/merge", {"into": "B"}) == (422, "into")
    moved = call("PATCH", own, {"parent": None, "see_also": ["Economy"]})
    assert (moved["path"], moved["code"], moved["see_also"]) == (
        "Ball games",
        "B",
        [before[0]["id"]],
    )
    assert call("POST", f"{sport}/merge", {"into": "Ball games"}) == call("GET", sport)
    assert call("GET", "documents/s-0")["categories"] == ["Ball games"]
    assert call("PATCH", own, {"is_retired": True})["is_retired"]

    edits = call.ids("edits", limit=3)
    assert len(edits) == 4 and all(call("POST", f"edits/{pk}/undo")["is_undone"] for pk in edits)
    assert call.walk("categories") == before
    assert call.refusal("POST", f"edits/{edits[0]}/undo") == (409, "edit")


def test_labels_are_given_all_or_none(call):
    given = {"documents": ["comet", "strike"], "categories": ["Sport"], "verdict": "no"}
    assert call.refusal("POST", "labels", given | {"documents": ["more", "?"]}) == (
        422,
        "documents.1",
    )
    assert call.refusal("POST", "labels", given | {"categories": ["?"]}) == (422, "categories.0")
    assert call("POST", "labels", given)["summary"] == "Took 2 documents out of Sport"
    labels = call.walk("labels", limit=10)
    assert len(labels) == 26 and call("GET", "documents/comet")["rejected"] == ["Sport"]
    assert labels[-1] == {"document": "strike", "category": "Sport", "verdict": "no"}


def test_after_training_a_text_is_filed_as_it_would_be_if_it_were_stored(desk, call):
    text = {"text": about(SPORT, 99)}
    assert call("POST", "filings", text)["filed"] == []
    stopped = call("POST", "trainings", {"options": {"method": "knn"}})
    assert call("POST", f"jobs/{stopped['id']}/cancel")["state"] == "cancelled"
    assert call.refusal("POST", "trainings", {"options": {"k": 3}}) == (422, "options")
    assert finish(desk, call("POST", "trainings", {})).result["published"]
    assert call.ids("jobs", limit=2) == sorted(desk.corpus.jobs.values_list("pk", flat=True))[::-1]

    documents = desk.corpus.documents.count()
    filed = call("POST", "filings", text)
    assert filed["filed"] == ["Sport"] and desk.corpus.documents.count() == documents
    desk.load([text | {"id": "stored"}])
    assert filed.items() <= call("GET", "documents/stored").items()


def test_events_and_topics_lead_to_their_documents(call):
    strike, comet = call.walk("events", limit=1, since="2026-03-04")
    assert (strike["first_story"], strike["reports"], strike["sources"]) == ("strike", 2, 2)
    assert comet["title"] == "Comet with two tails photographed"
    assert call("GET", f"events/{strike['id']}") == strike
    assert call.ids("documents", event=strike["id"]) == ["strike", "reprint", "more"]
    assert call.ids("topics", limit=1, since="2026-03-04") == [strike["topic"], comet["topic"]]
    assert call.ids("topics", since="9999-12-31", until="0001-01-01") == []
    assert call.ids("topics", q="comet") == [comet["topic"]]
    assert call("GET", f"topics/{comet['topic']}")["first_story"] == "comet"


def test_a_clustering_is_started_awaited_and_read(desk, call):
    job = call("POST", "clusterings", {"options": {"clusters": 3}})
    finish(desk, job)
    pk = call("GET", f"clustering-jobs/{job['id']}")["result"]["clustering"]
    top = [one for one in call.walk(f"clusterings/{pk}/clusters", limit=2) if not one["parent"]]
    assert len(top) == 3
    for cluster in top:
        members = call.walk(f"clusterings/{pk}/clusters/{cluster['id']}/documents", limit=3)
        assert len({one["id"] for one in members}) == len(members) == cluster["size"]
        assert {one["cluster"] for one in members} == {cluster["id"]}


def test_a_reader_clusters_only_a_part_which_nobody_else_sees(desk, call):
    reader = Caller(desk.member(Role.READER))
    assert reader.refusal("POST", "clusterings", {"q": " "}) == (403, None)
    assert reader.refusal("POST", "clusterings", {"q": "category:Nowhere"}) == (422, "q")
    job = reader("POST", "clusterings", {"q": "dockers OR comet", "since": "2026-03-01"})
    finish(desk, job)
    (own,) = reader.walk("clusterings")
    assert (own["documents"], own["kind"], call.ids("clusterings")) == (3, "part", [])
    assert call.refusal("GET", f"clusterings/{own['id']}/clusters") == (404, "clustering")
    assert call.refusal("GET", f"clustering-jobs/{job['id']}") == (404, "job")


def test_a_profile_is_filled_changed_voted_on_and_deleted(desk, call):
    colleague = desk.member(Role.READER).username
    made = call("POST", "profiles", {"query": "dockers", "shared_with": [colleague]})
    own = f"profiles/{made['id']}"

    def delivered():
        return {one["document"]["id"] for one in call.walk(f"{own}/matches", limit=1)}

    assert (made["name"], delivered()) == ("dockers", {"strike", "more"})
    call("PUT", f"{own}/votes/more", {"verdict": "no"})
    assert call.walk(f"{own}/votes") == [{"document": "more", "verdict": "no"}]
    assert delivered() == {"strike"}
    call("DELETE", f"{own}/votes/more")
    assert call.walk(f"{own}/votes") == [] and delivered() == {"strike", "more"}

    change = {"categories": ["Sport"], "examples": ["comet"], "options": {"eagerness": -1}}
    assert call("PATCH", own, change) == made | change == call("GET", own)
    assert "s-0" in delivered()
    assert call.refusal("PUT", f"{own}/votes/comet", {"verdict": "no"}) == (409, "id")
    call("DELETE", own)
    assert call.ids("profiles") == []


def test_a_profile_is_checked_as_on_its_page(desk, call):
    for wrong, field in [
        ({"query": " "}, "description"),
        ({"query": "category:Nowhere"}, "query"),
        ({"exclusions": "category:Nowhere"}, "exclusions"),
        ({"shared_with": ["nobody"]}, "shared_with"),
        ({"examples": ["nothing"]}, "examples.0"),
        ({"options": {"eagerness": 9}}, "options"),
    ]:
        assert call.refusal("POST", "profiles", {"query": "comet"} | wrong) == (422, field)
    assert not desk.corpus.profiles.exists()
