"""Documents in and out through the API, searching them, and bad requests."""

import json
import random
from itertools import count

import pytest

from catalog.corpus.models import Role
from portal.api import bodies, paging
from portal.api.documents import LARGEST_BATCH
from tests.caller import Caller
from tests.desk import Desk
from tests.news import FINANCE, SPORT, about, item, labelled, overnight


@pytest.fixture
def call(desk):
    return Caller(desk.member(Role.EDITOR))


def test_a_misspelt_filter_is_refused_and_lists_nothing(call):
    assert call.refusal("GET", "documents", catgory=3) == (422, "catgory")
    assert call.refusal("GET", "search", query="port") == (422, "query")
    assert call.refusal("GET", "labels", category=3) == (422, "category")


def test_an_id_that_pandas_gave_a_point_names_the_same_document(desk, call):
    call("POST", "documents", {"documents": [{"id": 101, "title": "Port strike"}]})
    again = call("POST", "documents", {"documents": [{"id": 101.0, "title": "Port strike ends"}]})
    assert again["updated"] == 1 and desk.export()[101]["title"] == "Port strike ends"


def test_a_batch_gives_what_an_import_gives_and_can_be_repeated(desk, call):
    rows = [*overnight(), *labelled(3), {"id": 7, "title": "항만 파업", "desk": {"floor": 2}}]
    stored = call("POST", "documents", {"documents": rows})
    assert (stored["added"], stored["job"]["state"]) == (len(rows), "waiting")
    assert [result["id"] for result in stored["results"]] == [row["id"] for row in rows]
    desk.advance()
    assert call("GET", f"jobs/{stored['job']['id']}")["state"] == "done"
    listed = {row["id"]: row for row in call.walk("documents", limit=4)}
    assert listed == desk.export()

    other = Desk("other")
    other.load(rows)
    for key, row in other.export().items():
        assert listed[key] | {"event": 0, "topic": 0} == row | {"event": 0, "topic": 0}
    again = call("POST", "documents", {"documents": list(listed.values())})
    assert (again["added"], again["refused"]) == (0, 0) and desk.export() == listed
    assert call("POST", "documents", {"documents": list(listed.values())})["job"] is None


def test_the_good_rows_go_in_and_each_refused_one_names_its_field(desk, call):
    rows = [
        {"id": "good", "text": "Fine\0 \ud800", "score": float("nan")},
        {"id": "late\ud800", "text": "Fine", "published": "the day after"},
        {"id": "empty"},
        {"id": "listed", "title": ["a"]},
    ]
    stored = call("POST", "documents", {"documents": rows})
    assert [(one["status"], one["field"]) for one in stored["results"]] == [
        ("added", None),
        *(("refused", field) for field in ("published", "text", "title")),
    ]
    assert (stored["added"], stored["refused"], call.ids("documents")) == (1, 3, ["good"])


def test_a_document_is_read_changed_and_deleted_under_an_id_with_slashes(desk, call):
    key, address = "https://a.example/1/?b=c", "documents/https://a.example/1/%3Fb=c"
    desk.load([item(key, "Old", "Comet seen", source="Wire"), {"id": 7, "text": "Seven"}])
    changed = call("PATCH", address, {"title": "Eclipse"})
    assert (changed["id"], changed["title"], changed["source"]) == (key, "Eclipse", "Wire")
    assert call("PATCH", "documents/7", {"desk": "B"})["id"] == 7
    assert call.refusal("PATCH", address, {"published": "soon"}) == (422, "published")
    assert call.refusal("PATCH", address, {"id": "another"}) == (422, "id")
    desk.advance()
    assert call.ids("search", q="eclipse") == [key]
    call("DELETE", address)
    assert call.refusal("GET", address) == (404, "id") and call.ids("search", q="eclipse") == []
    assert call("POST", "deletions", {"ids": [7, key]}) == {"deleted": 1, "missing": [key]}


def test_search_ranks_and_narrows_as_the_page_does(desk, call, client):
    desk.load(overnight() + labelled(6))
    client.force_login(call.user)
    sport = desk.category("Sport").pk
    for asked in (
        {"q": "dockers strike"},
        {"q": "goal OR bank OR loan"},
        {"q": "goal OR bank", "rank": "lnc.ltc"},
        {"q": "goal OR bank", "category": sport, "order": "newest"},
        {"source": "Wire", "since": "2026-03-04", "until": "2026-03-04", "language": "en"},
    ):
        cards = client.get("/c/main/search/", asked).context["cards"]
        shown = [desk.corpus.documents.get(pk=card.id).key for card in cards]
        assert shown and call.ids("search", limit=3, **asked) == shown, asked
    found = call("GET", "search", q="comet dockers")
    assert (found["total"], found["items"]) == (0, []) and len(found["partial_matches"]) == 3
    assert call.ids("documents", q="dockers", limit=1) == ["strike", "reprint", "more"]
    assert call.refusal("GET", "search", q="category:Nowhere") == (422, "q")
    assert call.refusal("GET", "search", q="goal", rank="luck") == (422, "rank")


@pytest.mark.parametrize(
    "address, query",
    [
        ("documents", {}),
        ("documents", {"q": "news"}),
        ("search", {"q": "news OR goal OR bank"}),
        ("search", {}),
    ],
)
def test_paging_neither_skips_nor_repeats_while_documents_come_and_go(desk, call, address, query):
    draw, numbers = random.Random(1), count()

    def rows(how_many):
        for at in (next(numbers) for _ in range(how_many)):
            text = f"News {about(draw.choice([SPORT, FINANCE]), at)} n{at}"
            yield item(at, "", text, f"2026-03-{draw.randint(1, 28):02}")

    def churn():
        desk.load(list(rows(2)))
        call("POST", "deletions", {"ids": [gone.pop()]})

    desk.load(list(rows(20)))
    gone = list(range(20))
    seen = call.ids(address, between=churn, limit=7, **query)
    assert len(seen) == len(set(seen)) and set(gone) <= set(seen)


def test_a_ranking_ends_at_its_stated_depth_and_a_cursor_fits_only_its_list(
    desk, call, monkeypatch
):
    desk.load(labelled(4))
    monkeypatch.setattr(paging, "DEEPEST", 5)
    assert len(call.ids("search", limit=2)) == 5
    cursor = call("GET", "search", limit=2)["next"]
    assert call.refusal("GET", "documents", cursor=cursor) == (422, "cursor")


def test_a_body_may_be_large_where_documents_come_in_but_has_a_limit(call):
    rows = [{"id": at, "text": "word " * 300_000} for at in range(2)]
    assert call("POST", "documents", {"documents": rows})["added"] == 2
    assert call.refusal("POST", "profiles", {"description": json.dumps(rows)}) == (413, None)
    too_many = {"documents": [{"text": "a"}] * (LARGEST_BATCH + 1)}
    assert call.refusal("POST", "documents", too_many) == (422, "documents")
    claimed = {"Content-Length": str(bodies.LARGEST + 1)}  # refused without being read
    response = call.client.post(f"{call.base}documents", b"{}", "application/json", headers=claimed)
    assert response.status_code == 413 and "64 MB" in response.text


def test_bad_requests_get_an_error_that_names_the_field(call):
    def nested(depth):
        return b'{"documents": [{"text": "a", "deep": %b%b}]}' % (b"[" * depth, b"]" * depth)

    for request, expected in [
        (("POST", "documents", b"{"), (400, None)),
        (("POST", "documents", b'"\xff"'), (400, None)),
        (("POST", "documents"), (422, None)),
        (("POST", "documents", []), (422, None)),
        (("POST", "documents", {"documents": [{}, 3]}), (422, "documents.1")),
        (("POST", "documents", nested(100)), (400, "documents.0.deep")),
        (("POST", "documents", nested(100_000)), (400, None)),
        (("POST", "documents", b'{"documents": [{"size": 1e999}]}'), (400, "documents.0.size")),
        (("POST", "deletions", b'{"ids": [%b]}' % (b"9" * 5000)), (400, None)),
        (("POST", "deletions", {"ids": ["a\0"]}), (422, "ids.0")),
        (("POST", "categories", {"name": "\ud800"}), (422, "name")),
        (("POST", "categories", {"name": "A", "parent": 10**30}), (422, "parent")),
        (("POST", "categories", {"name": "A", "nmae": "B"}), (422, "nmae")),
        (("POST", "clusterings", {"since": 0}), (422, "since")),
        (("POST", "trainings", {"options": {"method": "luck"}}), (422, "options.method")),
        (("GET", f"jobs/{10**30}"), (422, "job")),
        (("GET", "documents/a%00"), (422, "id")),
        (("PUT", "documents"), (405, None)),
        (("POST", "nowhere"), (404, None)),
    ]:
        assert call.refusal(*request) == expected, str(request)[:100]
    assert call.send("POST", "categories", {"name": "A", "\ud800": 1}).status_code == 422
    for name, value in {"q": "\0", "limit": 0, "category": 10**30, "since": "May"}.items():
        assert call.refusal("GET", "search", **{name: value}) == (422, name)


def test_changing_a_documents_categories_counts_even_if_they_were_imported_before(desk, call):
    desk.load([{"id": "a", "title": "A", "categories": ["X"]}])
    desk.document("a").labels.update(is_yes=False)
    for categories in (["X"], []):
        assert call("PATCH", "documents/a", {"categories": categories})["categories"] == categories
