import pytest

from catalog.corpus.models import Role
from catalog.intake import originals
from portal.changes import labelling
from portal.changes.undo import CannotUndo
from portal.management.verb import run_job
from portal.undoing import start_undo
from tests.caller import Caller
from tests.catalog.test_import_files import RATES
from tests.desk import inbox, profile_of

FIRST = [
    {"id": key, "title": f"Old {key}", "date": "2026-03-04", "note": "x", "categories": ["Kept"]}
    for key in "ab"
]
SECOND = [
    {"id": key, "title": f"New {key}", "date": "", "note": "", "categories": [f"Made/{key}"]}
    for key in "abc"
]


def undo(job):
    undone = run_job(start_undo(job))
    assert not undone.error
    return undone.result


def stored(desk):
    keys = ("title", "text", "published", "note", "categories", "complete")
    return {key: [row.get(one) for one in keys] for key, row in desk.export().items()}


def paths(desk):
    return sorted(desk.corpus.categories.values_list("name", flat=True))


def test_undoing_an_import_leaves_the_corpus_as_it_was(desk):
    desk.load(FIRST)
    before = stored(desk)
    job = desk.load(SECOND)
    assert undo(job) == {"deleted": 1, "restored": 2, "kept": 0, "categories": 4}
    assert (stored(desk), paths(desk)) == (before, ["Kept"])
    assert (sorted(desk.search("old")), desk.search("new")) == (["a", "b"], [])
    assert not any(undo(job).values())
    assert desk.load(SECOND).result["updated"] == 2 and stored(desk)["a"][4] == ["Made/a"]


def test_undoing_an_import_spares_what_has_changed_since(desk):
    desk.load(FIRST)
    job = desk.load(SECOND)
    desk.load([{"id": "a", "title": "Newest a"}])
    labelling.label(desk.member(Role.EDITOR), desk.document("b"), desk.category("Made/c"), False)
    assert undo(job)["kept"] == 2
    assert [(row[0], row[4]) for row in stored(desk).values()] in (
        [("Newest a", ["Kept"]), ("Old b", ["Made/b"])],
        [("Old b", ["Made/b"]), ("Newest a", ["Kept"])],
    )
    assert paths(desk) == ["Kept", "Made", "b", "c"]


def test_undoing_a_correction_brings_the_former_file_back(desk):
    desk.load(RATES, "a.txt")
    undo(desk.load(RATES + " A correction.", "a.txt"))
    document = desk.corpus.documents.get()
    assert "correction" not in document.text
    assert b"".join(originals.content(originals.current(document))) == RATES.encode()


def test_an_import_that_is_going_on_cannot_be_undone(desk):
    with pytest.raises(CannotUndo, match="Cancel it first"):
        start_undo(desk.start(FIRST))


def test_imports_undone_out_of_order_leave_none_of_their_content(desk):
    _, second, third = (desk.load([{"id": "a", "title": f"Version {n}"}]) for n in (1, 2, 3))
    undo(second)
    undo(third)
    assert desk.document("a").title == "Version 1"


def test_imported_labels_reach_the_profiles_of_their_category_until_they_are_undone(desk):
    desk.load([*FIRST, {"id": "c", "title": "Cup final", "categories": ["Sport"]}])
    profile = profile_of(desk, "category:Sport")
    job = desk.load([{"id": "a", "categories": ["Sport"]}, {"id": "c", "categories": ["Kept"]}])
    assert inbox(profile) == ["a"]
    undo(job)
    assert inbox(profile) == ["c"]
    Caller(desk.member(Role.EDITOR))("PATCH", "documents/b", {"categories": ["Sport"]})
    assert inbox(profile) == ["b", "c"]
