"""Nothing of one corpus shows in another, and nothing of one reader's to another."""

import re

import pytest
from django.contrib.admin.utils import NestedObjects
from django.forms.models import model_to_dict

from catalog.corpus.models import Corpus, Role
from portal.accounts.models import User
from tests.furnished import Furnished, module_db  # noqa: F401
from tests.routes import OPERATIONS, ROUTES, WORDS
from tests.visitor import Visitor, content_of

pytestmark = pytest.mark.django_db

FOREIGN, PRIVATE = "zebrafish", "quokka"  # the marks of another corpus, and of another reader
PERSONAL = {"profile", "story", "briefing", "item", "token"}
PARTS = {"clustering": "part", "clustering_job": "part_job", "job": "part_job"}
# They mean something only within what another parameter names, or are meant to be handed on.
LINKS = {"secret", "forgetful", "reset"}  # of invitations and new passwords, for whoever holds one
UNOWNED = {*WORDS, "version", "cluster", "user", "welcome"}
UNOWNED |= {"feed_token", "mail_token"}
# Ids beside the address: a route, its query string, and its body if it has one.
FORGED = [
    *((name, "category={category}", None) for name in ("search", "events", "why", "review")),
    *((name, "topic={topic}", None) for name in ("search", "events", "topics", "new-profile")),
    *((name, "category={category}", None) for name in ("new-profile", "new-clustering", "export")),
    *(("export", query, None) for query in ("profile={profile}", "event={event}", "topic={topic}")),
    ("export", "clustering={part}&cluster={part_cluster}", None),
    ("compare-clusterings", "clustering={part}", None),
    ("new-profile", "document={document}", None),
    ("why-delivered", "document={document}", None),
    ("link", "b={document}", None),
    ("review", "round={document}&skip={other}", None),
    ("label", "", "category={category}"),
    ("review-decide", "", "document={document}:{category}&accept=1"),
    ("review-decide", "", "document={own_document}&yes={category}"),
    ("regroup-event", "", "action=merge&target={event}"),
    ("regroup-event", "", "action=split&member={document}"),
    ("regroup-topic", "", "action=move&member={event}&other={topic}"),
    ("make-category", "", "name=Made&parent={category}"),
    ("make-category", "", "name=Made&example={document}"),
    ("edit-profile", "", "name=Mine&query=port&examples={document}"),
    ("edit-profile", "", "name=Mine&query=port&subjects={category}"),
    ("edit-profile", "", "name=Mine&query=port&example={document}"),
    ("mark", "", "read={match}&newest={match}"),
    ("mark-read", "", "read={match}"),
    ("vote", "", "verdict=yes&marked={match}&everywhere=1"),
    ("briefing", "", "title=Mine&note-{item}=forged&do=remove:note-{item}"),
    ("admin:taxonomy_category_changelist", "corpus={corpus_id}", None),
    ("admin:taxonomy_category_changelist", "id={category}", None),
    ("admin:taxonomy_category_changelist", "q=sport", None),
    ("admin:corpus_corpus_changelist", "id={corpus_id}", None),
    ("admin:taxonomy_category_add", "corpus={corpus_id}&parent={category}", None),
    ("admin:taxonomy_category_add", "", "name=Made&corpus={corpus_id}"),
    ("admin:taxonomy_category_add", "", "name=Made2&corpus={own_corpus_id}&parent={category}"),
    ("admin:taxonomy_category_change", "", "name=Sport&parent={category}&confirmed=1"),
    ("admin:taxonomy-merge", "", "target={category}&confirmed=1"),
    ("admin:taxonomy-files", "corpus={corpus_id}", "corpus={corpus_id}&confirmed=1"),
    ("admin:taxonomy-dropped", "node={category}", "confirmed=1"),
    ("admin/taxonomy/category/move/", "", "target={category}"),
    *((f"api:{name}", "category={category}", None) for name in ("search", "list_documents")),
    *((f"api:{name}", "topic={topic}", None) for name in ("search", "list_events")),
    ("api:list_documents", "event={event}", None),
    ("api:list_labels", "category={category}", None),
    ("api:list_labels", "document={key}", None),
    ("api:add_category", "", lambda ids: {"name": "Made3", "parent": ids["category"]}),
    ("api:change_category", "", lambda ids: {"parent": ids["category"]}),
    ("api:merge_category", "", lambda ids: {"into": ids["category"]}),
    ("api:change_profile", "", lambda ids: {"categories": [ids["category"]]}),
    ("api:change_profile", "", lambda ids: {"examples": [ids["key"]]}),
    ("api:delete_documents", "", lambda ids: {"ids": [ids["key"]]}),
    (
        "api:label_documents",
        "",
        lambda ids: {"documents": ["comet"], "categories": [ids["category"]]},
    ),
]


@pytest.fixture(scope="module")
def main(module_db):  # noqa: F811
    return Furnished()


@pytest.fixture(scope="module")
def other(main):
    return Furnished("other", FOREIGN)


@pytest.fixture(scope="module")
def theirs(main):
    """The ids of a reader of the same corpus."""
    return main.ids_of(main.member(Role.READER), PRIVATE)


@pytest.fixture
def visitor(main, other, theirs):
    """The administrator of one corpus."""
    return Visitor(main.owner, main.ids_of(main.owner))


def rows_of(*owners):
    """All that belongs to them, or refers to something that does."""
    collector = NestedObjects("default")
    for owner in owners:
        collector.collect([owner])
    rows = (row for model in collector.model_objs.values() for row in model)
    return {(row._meta.label, row.pk): str(model_to_dict(row)) for row in rows}


def betrayals(answers):
    secrets = FOREIGN, PRIVATE, "-of-other"  # the last is in its members' names
    return [(name, one) for name, page in answers for one in secrets if one.encode() in page]


def seen_by(visitor):
    return ((name, answer.body) for name, answer in visitor.everything())


def test_no_page_shows_another_corpus_or_another_readers_things(other, visitor, theirs):
    assert betrayals(seen_by(visitor)) == []
    insider = Visitor(other.owner, other.ids_of(other.owner))
    assert b"zebrafish port 0" in insider.attempt("search").body  # a related search


def test_an_open_corpus_shows_strangers_nothing_personal(main, other, theirs):
    Corpus.objects.filter(name="main").update(is_public=True)
    ids = theirs | dict.fromkeys(["feed_token", "mail_token", "welcome", "secret"], "guess")
    answers = list(seen_by(Visitor(None, ids)))
    assert betrayals(answers) == []
    assert [name for name, page in answers if b"-of-main" in page] == []


def reached(visitor, foreign):
    """The routes that answer although one id in the address is not the visitor's."""
    for name, route in ROUTES.items():
        is_redirect = name.startswith("admin/") and "children" not in name
        for kind in [] if is_redirect else foreign.keys() & route.kinds:
            for method in route.methods:
                outcome = visitor.outcome(name, method, **{kind: foreign[kind]})
                if outcome not in (404, 405):
                    yield f"{method} {name} with another {kind}: {outcome}"


def test_an_address_with_an_id_of_another_corpus_is_not_found(other, visitor):
    ids = other.ids_of(other.owner)
    assert list(reached(visitor, {kind: ids[kind] for kind in ids.keys() - UNOWNED - LINKS})) == []


def test_an_address_with_another_readers_id_is_not_found(visitor, theirs):
    foreign = {kind: theirs[PARTS.get(kind, kind)] for kind in PERSONAL | PARTS.keys()}
    visitor.ids = visitor.ids | {"cluster": theirs["part_cluster"]}
    assert list(reached(visitor, foreign)) == []


@pytest.mark.parametrize("odd", ["0", "9" * 19, "9" * 5000, "²\0"], ids=lambda odd: repr(odd[:20]))
def test_an_address_with_an_odd_id_is_not_found(visitor, odd):
    kinds = {kind for route in ROUTES.values() for kind in route.kinds} - {"url", "run"}
    kinds -= {"mail_token", "welcome", "user"}  # which answer in other ways
    kinds -= LINKS
    found = reached(visitor, dict.fromkeys(kinds, odd))
    # The API names the bad field, and the admin sends an unknown address on to its own refusal.
    assert [line for line in found if not re.search("api:.*422|taxonomy-merge.*ok", line)] == []


def test_a_reader_does_not_see_that_another_has_clustered(visitor, theirs):
    jobs = visitor.caller.ids("/api/corpora/main/jobs")
    assert visitor.ids["part_job"] in jobs and theirs["part_job"] not in jobs
    assert b"reader-of-main" not in visitor.attempt("jobs").body


def test_a_shared_profile_can_be_read_and_copied_but_not_changed(main, visitor, theirs):
    main.corpus.profiles.get(pk=theirs["profile"]).shared_with.add(main.owner)
    opened = {line.split()[1] for line in reached(visitor, {"profile": theirs["profile"]})}
    assert opened == {
        *("inbox", "learned", "why-delivered", "export-profile", "copy-profile", "alerts"),
        *("api:get_profile", "api:list_matches", "api:list_votes"),
    }


def forge(visitor, ids):
    ids = ids | {f"own_{kind}": value for kind, value in visitor.ids.items()}

    def fields(text):
        return dict(pair.format(**ids).split("=") for pair in text.split("&") if pair)

    for name, query, body in FORGED:
        method = OPERATIONS.get(name, "GET" if body is None else "POST")
        body = body(ids) if callable(body) else body and fields(body)
        page = content_of(visitor.send(name, method, body, fields(query)))
        yield name, page.replace(str(ids["key"]).encode(), b"")  # which an error may repeat


def test_ids_of_others_in_a_query_string_or_a_form_show_and_change_nothing(other, visitor, theirs):
    reader, foreign = User.objects.get(pk=theirs["user"]), other.ids_of(other.owner)
    personal = {kind: theirs[kind] for kind in ("profile", "match", "item", "part", "part_cluster")}
    before = rows_of(other.corpus, reader)
    assert betrayals([*forge(visitor, foreign), *forge(visitor, foreign | personal)]) == []
    assert rows_of(other.corpus, reader) == before
    assert betrayals(seen_by(visitor)) == []


@pytest.mark.parametrize("odd", ["9" * 19, "9" * 5000, "-²\0"], ids=lambda odd: repr(odd[:20]))
def test_odd_ids_in_a_query_string_or_a_form_do_no_harm(visitor, odd):
    """The test client raises whatever would have been a 500."""
    assert list(forge(visitor, dict.fromkeys(visitor.ids, odd)))
