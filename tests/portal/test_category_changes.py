import pytest
from django.core.exceptions import ValidationError
from django.utils import translation

from catalog.corpus.models import Role
from catalog.taxonomy.models import Category, Label
from catalog.taxonomy.tree import Tree
from portal.changes import categories, undo
from portal.changes.category_edits import add, edit, merge
from tests.desk import Desk


@pytest.fixture(autouse=True)
def documents(desk):
    desk.load(
        [
            {"id": "a", "title": "Tariffs", "categories": ["Economy/Trade"]},
            {"id": "b", "title": "Ports", "categories": ["Business/Trade", "Economy/Trade"]},
            {
                "id": "c",
                "title": "Loans",
                "categories": ["Business/Banks"],
                "rejected": ["Economy"],
            },
            {"id": "d", "title": "Firms", "categories": ["Business"], "rejected": ["Economy"]},
        ]
    )


def change(desk, make, *paths, **values):
    made = categories.apply(
        desk.corpus, None, make(*(desk.category(p).pk for p in paths), **values)
    )
    assert not any(Category.objects.find_problems())
    return made


def state(desk):
    labels = sorted(Label.objects.values_list("document", "category", "is_yes"))
    return list(Tree(desk.corpus).paths.items()), labels


def test_old_paths_and_codes_work_in_queries_and_imports(desk):
    change(desk, edit, "Economy", code="0400")
    change(desk, edit, "Economy", name="Money", code="04")
    change(desk, edit, "Money/Trade", parent=None)
    for query in ("Economy/Trade", "Money/Trade", "Trade"):
        assert sorted(desk.search(f"category:{query}")) == ["a", "b"]
    assert desk.search("category:0400") == desk.search("category:Economy") == []
    desk.load(
        [{"id": "e", "title": "E", "categories": ["0400", "Economy/Tax", "Economy/Trade/Oil"]}]
    )
    assert sorted(desk.export()["e"]["categories"]) == ["Money", "Money/Tax", "Trade/Oil"]


def test_a_new_category_takes_over_an_old_path(desk):
    change(desk, edit, "Economy", name="Money")
    change(desk, add, name="Economy")
    assert desk.category("Economy") != desk.category("Money")
    assert desk.category("Economy/Trade") == desk.category("Money/Trade")


def test_a_merge_moves_labels_and_children_and_is_undone(desk):
    before, old = state(desk), desk.category("Business/Trade").pk
    merged = change(desk, merge, "Business", "Economy")
    tree = Tree(desk.corpus)
    assert list(tree.paths.values()) == ["Economy", "Economy/Trade", "Economy/Banks"]
    assert tree.paths[tree.current(old)] == "Economy/Trade" and tree.current(10**6) is None
    rows = desk.export()
    assert rows["b"]["categories"] == ["Economy/Trade"]
    assert rows["d"]["categories"] == ["Economy"] and not rows["d"].get("rejected")
    assert desk.search("category:Business/Banks") == ["c"]
    undo.undo(merged)
    assert state(desk) == before and not any(Category.objects.find_problems())
    assert sorted(desk.search("category:Economy")) == ["a", "b"]


def test_a_no_to_a_child_is_not_handed_to_its_parent(desk):
    desk.load([{"id": "e", "title": "E", "rejected": ["Business/Banks"]}])
    change(desk, merge, "Business/Banks", "Business")
    assert not desk.document("e").labels.exists()


def test_a_run_of_changes_is_undone_from_the_last(desk):
    other, before = Desk("other"), state(desk)
    edits = [
        change(desk, edit, "Business/Banks", parent=None, ahead_of=desk.category("Business").pk)
    ]
    change(other, add, name="Elsewhere")
    edits += [
        change(desk, edit, "Banks", name="Lenders"),
        change(desk, merge, "Lenders", "Business"),
        change(desk, merge, "Business", "Economy"),
        change(desk, add, name="Arts"),
    ]
    with pytest.raises(undo.CannotUndo, match="changed since"):
        undo.undo(edits[2])
    for made in reversed(edits):
        undo.undo(made)
    assert state(desk) == before and other.category("Elsewhere")


def test_adding_is_not_undone_once_the_category_has_labels(desk):
    added = change(desk, add, name="Arts")
    desk.load([{"title": "Opera", "categories": ["Arts"]}])
    with pytest.raises(undo.CannotUndo, match="labelled"):
        undo.undo(added)


def test_retiring_covers_descendants_and_keeps_labels_and_pages(desk, client):
    before = state(desk)
    change(desk, edit, "Business", is_retired=True)
    tree = Tree(desk.corpus)
    assert {tree.paths[pk] for pk in tree.active} == {"Economy", "Economy/Trade"}
    assert state(desk) == before
    client.force_login(desk.member(Role.READER))
    page = client.get(f"/c/main/categories/{desk.category('Business/Banks').pk}/").text
    assert "is retired" in page and "Loans" in page


def test_impossible_changes_say_why(desk):
    for make, paths, values, reason in [
        (merge, ["Economy", "Economy/Trade"], {}, "into itself"),
        (edit, ["Economy"], {"parent": desk.category("Economy/Trade").pk}, "under itself"),
        (edit, ["Economy/Trade"], {"parent": desk.category("Business").pk}, "there already"),
    ]:
        with pytest.raises(ValidationError, match=reason):
            change(desk, make, *paths, **values)


def test_a_name_in_any_language_finds_the_category_and_is_shown_in_its_own(desk, client):
    change(desk, edit, "Economy", names={"ko": "경제"}, see_also=[desk.category("Business").pk])
    change(desk, edit, "Economy/Trade", names={"ko": "무역"})
    assert (
        sorted(desk.search("category:경제/무역"))
        == sorted(desk.search("category:무역"))
        == ["a", "b"]
    )
    with translation.override("ko"):
        assert (str(desk.category("Economy")), str(desk.category("Business"))) == (
            "경제",
            "Business",
        )
    client.force_login(desk.member(Role.READER))
    assert ">Trade</a>" in client.get("/c/main/categories/", {"name": "무"}).text
    linked = client.get(f"/c/main/categories/{desk.category('Business').pk}/").context["related"]
    assert linked == [desk.category("Economy")]
