import os
import shutil
from contextlib import suppress

import pytest

from catalog.export.rows import ids_of
from catalog.search.finding import Finder
from catalog.search.index import Index
from engine.search.query import QueryError
from portal.changes import corpora
from tests.desk import Desk
from tests.news import item, overnight


def test_copies_are_folded_unless_only_the_copy_matches(desk):
    desk.load(overnight())
    assert sorted(desk.search("dockers")) == ["more", "strike"]
    assert desk.search("dockers source:Post") == ["reprint"]


def test_partial_matches_follow_only_plain_words(desk):
    desk.load(overnight())
    found = Finder(desk.corpus).search("dockers exporters")
    assert (ids_of(found.matches), ids_of(found.partial_matches)) == (["strike"], ["more"])
    assert Finder(desk.corpus).search('dockers "exporters"').partial_matches == []


def test_pages_of_results_neither_repeat_nor_skip(desk):
    desk.load([item(at, f"Rates report {at // 2}", "") for at in range(50)])
    pages = [Finder(desk.corpus).search("rates", start=at, size=10) for at in (0, 10, 20)]
    assert sorted(ids_of([pk for page in pages for pk in page.matches])) == list(range(0, 50, 2))
    assert [page.has_more for page in pages] == [True, True, False]


@pytest.mark.parametrize("damage", ["deleted", "meta.json", "*.term"])
def test_a_missing_or_damaged_index_is_built_again(desk, damage):
    desk.load(overnight())
    folder = Index(desk.corpus).folder
    if damage == "deleted":
        shutil.rmtree(folder)
    for file in folder.glob(damage):
        file.write_bytes(b"rubbish")
    assert desk.search("comet") == ["comet"]


def test_a_reader_that_is_open_during_a_rebuild_fails_nothing(desk, monkeypatch):
    desk.load(overnight())
    finder, shelf, rmdir = Finder(desk.corpus), Index(desk.corpus).shelf, os.rmdir
    opened, left = shelf.open(), []

    def reload_first(*path, **options):
        """As a reader's own thread may, just when the folder has been emptied."""
        with suppress(ValueError):
            opened.reload()
        left.extend(shelf.folder.iterdir())
        rmdir(*path, **options)

    (shelf.folder / "bookmark.json").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(os, "rmdir", reload_first)
        assert desk.search("comet") == ["comet"]
    assert left
    assert ids_of(finder.search("comet").matches) == ["comet"]


def test_a_search_keeps_to_its_corpus(desk):
    desk.load(overnight())
    assert Desk("other").search("comet") == []


def test_an_unknown_category_is_named(desk):
    with pytest.raises(QueryError, match="no category 'Sport'"):
        desk.search("category:Sport")


def test_changing_the_words_or_the_zone_reaches_documents_already_stored(desk):
    desk.load([*overnight(), item("late", "Night shift", "", "2026-03-04T20:00Z")])
    desk.corpus.synonyms, desk.corpus.time_zone = "longshoremen, dockers", "Asia/Seoul"
    corpora.save(desk.corpus)
    desk.advance()
    assert sorted(desk.search("longshoremen")) == ["more", "strike"]
    assert desk.search("date:2026-03-05") == ["late"]
