import pytest

from catalog.corpus.models import Role
from catalog.taxonomy.models import Filing, Label
from catalog.taxonomy.tree import Tree
from portal.changes import labelling, undo
from tests.browsing import post
from tests.desk import Desk
from tests.news import FINANCE, SPORT, about, item
from tests.remembered import remembered

QUEUE = "/c/main/review/"


@remembered
def stock(desk):
    """Three named categories, six documents and a copy, and no labels."""
    fields = {"f": FINANCE, "s": SPORT}
    rows = [item(f"{k}{at}", "", about(fields[k], at)) for k in fields for at in range(3)]
    desk.load([*rows, rows[0] | {"id": "copy"}])
    for path in ("Economy/Banks and loans", "Economy/Shares", "Teams and leagues"):
        Tree(desk.corpus).ensure(path)
    desk.train()
    desk.advance()


@pytest.fixture
def library(desk, client):
    stock(desk)
    client.force_login(desk.member(Role.EDITOR))
    return desk


def listed(client, **query):
    return [card.id for card, *_ in client.get(QUEUE, query).context["items"]]


def shown(client, document, **query):
    _, questions, proposed, _ = client.get(QUEUE, {"round": document.pk, **query}).context["items"][
        0
    ]
    return questions, f"{document.pk}:{proposed}"


def decide(client, **form):
    return post(client, "review-decide", **form).text


def labels():
    return set(Label.objects.values_list("document__key", "category__name", "is_yes"))


def complete(desk):
    return set(desk.corpus.documents.filter(is_complete=True).values_list("key", flat=True))


def test_names_alone_fill_the_queue_without_copies_or_what_was_dealt_with(library, client):
    ids = {key: library.document(key).pk for key in "f0 f1 f2 s0 s1 s2".split()}
    assert sorted(listed(client)) == sorted(ids.values())
    decide(client, document=ids["f1"], complete="")
    decide(client, document=ids["f2"], no="", named="Shares")
    assert set(listed(client, skip=ids["s0"])) == {ids["f0"], ids["s1"], ids["s2"]}
    assert listed(client, round=f"{ids['f2']}-{ids['f1']}") == [ids["f2"], ids["f1"]]


def test_accepting_in_bulk_is_one_edit_that_undo_takes_back(library, client):
    fields = [shown(client, library.document(key))[1] for key in ("s0", "s1")]
    assert "Put 2 documents in Teams and leagues" in decide(client, document=fields, accept="")
    assert labels() == {("s0", "Teams and leagues", True), ("s1", "Teams and leagues", True)}
    assert complete(library) == {"s0", "s1"}
    undo.undo(library.corpus.edits.get())
    assert labels() == complete(library) == set()


def test_a_yes_leaves_the_other_categories_open_until_the_document_is_complete(library, client):
    document, shares = library.document("s0"), library.category("Economy/Shares")
    decide(client, document=document.pk, yes=shares.pk)
    assert [one.answer for one in shown(client, document)[0]] == [None, True]
    decide(client, document=document.pk, complete="")
    assert [one.answer for one in shown(client, document)[0]] == [False, True]
    assert labels() == {("s0", "Shares", True)}


def test_an_undo_that_would_overwrite_later_work_changes_nothing(library):
    editor, shares = library.member(Role.EDITOR), library.category("Economy/Shares")
    choices = {library.document(key): [shares] for key in ("f0", "f1")}
    edit = labelling.label_all(editor, library.corpus, choices, True, complete=True)
    labelling.label(editor, library.document("f1"), shares, False)
    with pytest.raises(undo.CannotUndo):
        undo.undo(edit)
    assert labels() == {("f0", "Shares", True), ("f1", "Shares", False)}
    assert complete(library) == {"f0", "f1"}


def test_a_category_lists_what_is_suggested_but_undecided(library, client):
    economy, shares = library.category("Economy"), library.category("Economy/Shares")
    Filing.objects.all().delete()
    for at, key in enumerate(["f0", "f1", "f2", "s0", "s1", "copy"]):
        fields = {"category": shares, "confidence": at / 10, "is_filed": key == "s1"}
        library.document(key).filings.create(**fields)
    decide(client, document=library.document("f1").pk, no=economy.pk)
    decide(client, document=library.document("f2").pk, yes="", named="teams")
    expected = [library.document(key).pk for key in ("s0", "f2", "f0")]
    assert listed(client, category=shares.pk) == listed(client, named="Economy") == expected
    assert client.get(QUEUE, {"category": "x"}).status_code == 404


@pytest.mark.parametrize(("labelling", "count"), [("single", 1), ("multi", 2)])
def test_every_filing_is_proposed_only_where_several_can_apply(library, client, labelling, count):
    library.corpus.labelling, document = labelling, library.document("f0")
    library.corpus.save()
    document.filings.all().delete()
    shares, teams = library.category("Economy/Shares"), library.category("Teams and leagues")
    document.filings.create(category=teams, confidence=0.8, is_filed=True)
    document.filings.create(category=shares, confidence=0.3, is_filed=False)
    questions = shown(client, document, category=shares.pk)[0]
    assert [one.category for one in questions if one.is_proposed] == [shares.pk, teams.pk][:count]


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"yes": "", "named": "Weather"}, "No category in use is called"),
        ({"yes": "", "named": "and l"}, "Economy/Banks and loans; Teams and leagues"),
        ({"yes": "", "named": " "}, "Type the name"),
        ({"yes": "999999"}, "has been deleted"),
        ({"complete": "", "document": ["x", "9" * 30]}, "Tick the documents"),
        ({}, "Choose what to do"),
    ],
)
def test_an_unclear_request_says_what_to_change(library, client, form, message):
    assert message in decide(client, **{"document": library.document("f0").pk} | form)
    assert not library.corpus.edits.exists()


def test_another_corpus_is_out_of_reach(library, client):
    other = Desk("other")
    other.load([item("secret", "Secret", SPORT)])
    foreign = Tree(other.corpus).ensure("Foreign")
    assert listed(client, round=other.document("secret").pk) == []
    decide(client, document=other.document("secret").pk, yes="", named="Shares")
    decide(client, document=library.document("f0").pk, yes=foreign.pk)
    assert labels() == set()


def test_an_empty_queue_says_what_to_do_next(desk, client):
    client.force_login(desk.member(Role.EDITOR))
    assert "Upload a file" in client.get(QUEUE).text
    desk.load([item("one", "One", SPORT)])
    assert "no categories yet" in client.get(QUEUE).text
    Tree(desk.corpus).ensure("Sport")
    assert "on their way" in client.get(QUEUE).text
