"""The undo log, as editors of several languages share it."""

import pytest
from django.utils import translation

from catalog.corpus.models import Role
from portal.changes import (
    categories,
    category_edits,
    clusters,
    corpora,
    documents,
    events,
    labelling,
)
from portal.changes.undo import CannotUndo, undo
from tests.caller import Caller
from tests.news import overnight


@pytest.fixture
def editor(desk):
    desk.load(overnight())
    user = desk.member(Role.EDITOR)
    categories.apply(desk.corpus, user, category_edits.add("Ports"))
    return user


def test_an_entry_is_read_in_the_readers_language_whoever_made_it(desk, editor):
    strike, comet = desk.document("strike"), desk.document("comet")
    with translation.override("ko"):
        labelling.label(editor, comet, desk.category("Ports"), True)
        events.move(editor, comet.report.event, None, strike.report.event)
        corpora.set_breadth(editor, desk.corpus, 1)
    assert [edit.wording for edit in desk.corpus.edits.order_by("pk")] == [
        "Added the category Ports",
        "Put “Comet with two tails photographed” in Ports",
        f"Merged event {comet.report.event_id} into event {strike.report.event_id}",
        "Set events and topics to “Broader”",
    ]
    with translation.override("ru"):
        assert "рубрик" in desk.corpus.edits.earliest("pk").wording


def test_the_api_gives_the_history_in_english(desk, editor):
    with translation.override("ko"):
        corpora.set_breadth(editor, desk.corpus, 1)
    latest = Caller(editor)("GET", "edits")["items"][0]
    assert latest["summary"] == "Set events and topics to “Broader”"


def test_a_label_comes_back_though_its_author_has_been_deleted(desk, editor):
    comet, ports, leaver = desk.document("comet"), desk.category("Ports"), desk.member(Role.READER)
    labelling.label(leaver, comet, ports, True)
    edit = labelling.label(editor, comet, ports, False)
    leaver.delete()
    undo(edit)
    assert list(comet.labels.values_list("is_yes", "user")) == [(True, None)]


def test_pairings_are_undone_in_turn_and_never_into_a_contradiction(desk, editor):
    a, b, c = map(desk.document, ("strike", "more", "comet"))
    first, second = (clusters.pair(editor, [a, b], together) for together in (True, False))
    with pytest.raises(CannotUndo, match="later changes first"):
        undo(first)
    later = [clusters.pair(editor, [b, c], True), clusters.pair(editor, [a, c], False)]
    with pytest.raises(CannotUndo, match="both together"):
        undo(second)
    for edit in (*later, second, first):
        undo(edit)
    assert not desk.corpus.pairings.exists()


def test_the_history_page_is_in_its_readers_language(desk, editor, client):
    client.force_login(editor)
    page = client.get("/c/main/history/", headers={"Accept-Language": "ko"}).text
    assert "Ports" in page and "Added the category" not in page


def test_labels_and_a_merge_are_undone_though_one_of_their_documents_has_been_deleted(desk, editor):
    categories.apply(desk.corpus, editor, category_edits.add("Ships"))
    ports, ships, more = desk.category("Ports"), desk.category("Ships"), desk.document("more")
    choices = {more: [ports], desk.document("comet"): [ports]}
    labels = labelling.label_all(editor, desk.corpus, choices, True)
    merge = categories.apply(desk.corpus, editor, category_edits.merge(ports.pk, ships.pk))
    documents.delete(desk.corpus, [desk.document("comet").pk])
    undo(merge)
    assert more.labels.get().category == ports
    undo(labels)
    assert not more.labels.exists()


def test_a_pairing_is_undone_though_one_of_its_documents_has_been_deleted(desk, editor):
    edit = clusters.pair(editor, [desk.document("more"), desk.document("comet")], True)
    documents.delete(desk.corpus, [desk.document("comet").pk])
    undo(edit)
    assert not desk.corpus.pairings.exists()
