"""Every route, by every method, as everyone who might call it."""

import pytest

from catalog.corpus.models import Corpus, Role
from portal.accounts import welcome
from portal.accounts.models import User
from tests.furnished import Furnished, module_db  # noqa: F401
from tests.routes import OPERATIONS, ROUTES
from tests.visitor import Visitor

pytestmark = pytest.mark.django_db

EVERYONE, USER, HOLDER, GUEST, READER, EDITOR, ADMINISTRATOR, SITE, NOBODY = range(9)
# Who gets in, at the least. A star marks the pages that take nothing but a POST.
EXPECTED = {
    EVERYONE: """*language forgotten-password new-password join
        health account_login account_inactive *account_logout welcome unsubscribe api/
        api:api-root api:openapi-json api:openapi-view api:list_corpora admin:javascript-catalog""",
    USER: "front corpora account tokens *revoke-token",
    HOLDER: "alert-feed",  # of a token, for as long as its reader is let in
    GUEST: """home search categories category events event topics topic first-stories document why
        link bulletin term needs original clusters compare-clusterings clustering cluster
        api:list_documents api:get_document api:search api:list_categories api:get_category
        api:list_labels api:list_events api:get_event api:list_topics api:get_topic
        api:list_clusterings api:list_clusters api:list_members""",
    READER: """profiles new-profile inbox edit-profile *mark-read *delete-profile *follow
        choose-story *vote *add-example *remove-example all-inboxes *mark saved *save
        *import-profile *pause-profile *copy-profile export-profile learned *tune-profile
        why-delivered alerts briefings briefing print-briefing download-briefing *delete-briefing
        *remove-from-briefing *restore-to-briefing *brief-event *brief-document export
        new-clustering await-clustering
        api:await_clustering api:list_profiles api:get_profile api:delete_profile api:list_matches
        api:list_votes api:take_vote_back api:file_a_text api:start_clustering api:create_profile
        api:change_profile api:vote""",
    EDITOR: """*label history *undo upload jobs *cancel-job *resume-job models model *publish
        policies policy review *review-decide compare *start-comparison *stop-comparison comparison
        export-comparison comparison-run *regroup-event *regroup-topic proposals delete-document
        upload-clicks feeds feeds-opml feed *feed-act preview-upload import-report undo-import *pair
        *rename-cluster make-category *dismiss-proposal
        api:delete_document api:list_edits api:undo_edit api:list_jobs api:get_job api:cancel_job
        api:add_documents api:update_document api:delete_documents api:add_category
        api:change_category api:merge_category api:label_documents api:start_training
        admin:index admin:app_list *admin:logout
        admin:jsi18n admin:taxonomy-files admin:taxonomy-export admin:taxonomy-dropped
        admin:taxonomy-merge admin:taxonomy_category_changelist admin:taxonomy_category_add
        admin:taxonomy_category_delete
        admin:taxonomy_category_change *admin/taxonomy/category/move/
        admin/taxonomy/category/children/{category}/ admin/taxonomy/category/{category}/
        admin/corpus/corpus/{corpus_id}/ admin/accounts/user/{user}/""",  # the last only redirect
    ADMINISTRATOR: """members *revoke-invitation
        breadth admin:corpus_corpus_changelist
        admin:corpus_corpus_delete admin:corpus_corpus_change""",
    SITE: """new-corpus status admin:corpus_corpus_add admin:auth_user_password_change
        admin:accounts_user_changelist admin:accounts_user_add
        admin:accounts_user_delete admin:accounts_user_change""",
    NOBODY: "admin:login admin/{url}",
}
NEEDS = {name.lstrip("*"): need for need, names in EXPECTED.items() for name in names.split()}
TAKES = {name[1:]: "POST" for name in " ".join(EXPECTED.values()).split() if name[0] == "*"}
ONLY_GET = """alert-feed account_inactive admin:jsi18n
    admin:javascript-catalog"""
TAKES |= dict.fromkeys(ONLY_GET.split(), "GET")
REFUSED = ("sign in", 401, 403, 404)


@pytest.fixture(scope="module")
def site(module_db):  # noqa: F811
    return Furnished()


@pytest.fixture(scope="module")
def visitors(site):
    """The non-member has been one, and knows the addresses of what they left behind."""
    former = User.objects.create_user("former")
    site.corpus.memberships.create(user=former, role=Role.ADMINISTRATOR)
    reader, editor = site.member(Role.READER), site.member(Role.EDITOR)
    users = {USER: former, READER: reader, EDITOR: editor, ADMINISTRATOR: site.owner}
    visitors = {rank: Visitor(user, site.ids_of(user)) for rank, user in users.items()}
    site.corpus.memberships.filter(user=former).delete()
    unused = welcome.link(User.objects.create_user("new"), "/").split("/")
    return visitors | {
        EVERYONE: Visitor(None, site.ids_of(reader) | {"user": unused[2], "welcome": unused[3]}),
        SITE: Visitor(User.objects.create_superuser("root"), site.ids_of(site.owner)),
    }


def expected(name, rank, is_open):
    need = NEEDS[name]
    if need == HOLDER:
        return (404,) if rank == USER and not is_open else ("ok",)
    if is_open:
        rank = {EVERYONE: GUEST if need == GUEST else EVERYONE, USER: READER}[rank]
    if rank >= need or (is_open and name in ("front", "corpora")):
        return ("ok",)
    if name.startswith("admin"):
        return REFUSED
    if rank == EVERYONE:
        return ("sign in",) if name not in OPERATIONS else (401,) if is_open else (404,)
    return (404,) if rank == USER and "corpus" in ROUTES[name].kinds else (403,)


def surprises(visitor, rank, names=ROUTES, is_open=False):
    for name in names:
        allowed, methods = expected(name, rank, is_open), ROUTES[name].methods
        # Django gives a page any method, so the unusual ones must meet the same refusal.
        unusual = [] if name in OPERATIONS or "ok" in allowed else ["PUT", "DELETE"]
        for method in methods + unusual:
            outcome = visitor.outcome(name, method)
            is_taken = TAKES.get(name, method) == method
            is_right = outcome in allowed if is_taken else outcome in {405, *allowed} - {"ok"}
            if not is_right:
                yield f"{method} {name}: {outcome}"


def test_every_route_has_an_expectation():
    assert ROUTES.keys() == NEEDS.keys()


@pytest.mark.parametrize(
    "rank",
    [EVERYONE, USER, READER, EDITOR, ADMINISTRATOR],
    ids=["stranger", "non-member", "reader", "editor", "administrator"],
)
def test_each_visitor_gets_their_routes_and_no_others(visitors, rank):
    assert not list(surprises(visitors[rank], rank))


def test_a_site_administrator_gets_what_nobody_else_does(visitors):
    names = [name for name, need in NEEDS.items() if need >= ADMINISTRATOR]
    names.remove("admin:login")  # which sends them on to the index
    assert list(surprises(visitors[SITE], SITE, names)) == []


@pytest.mark.parametrize("rank", [EVERYONE, USER], ids=["stranger", "non-member"])
def test_an_open_corpus_admits_to_reading_alone(visitors, rank):
    Corpus.objects.update(is_public=True)
    assert list(surprises(visitors[rank], rank, is_open=True)) == []
