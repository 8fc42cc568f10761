import pytest
from django.core.management import call_command

from catalog.corpus.models import Corpus, Document, Role
from catalog.search.index import Index
from catalog.taxonomy.tree import Tree
from tests.desk import Desk
from tests.news import labelled, overnight

CATEGORIES = "/admin/taxonomy/category/"


@pytest.fixture
def editor(desk, client):
    desk.load(labelled(2))
    client.force_login(desk.member(Role.EDITOR))
    return client


def paths(desk):
    return list(Tree(desk.corpus).paths.values())


def test_an_editor_adds_renames_and_moves_categories(desk, editor):
    form = {"corpus": desk.corpus.pk, "parent": desk.category("Sport").pk, "name": "Chess"}
    editor.post(f"{CATEGORIES}add/", form)
    editor.post(f"{CATEGORIES}{desk.category('Economy/Finance').pk}/change/", {"name": "Money"})
    assert paths(desk) == ["Economy", "Sport", "Sport/Chess", "Money"]
    assert "there already" in editor.post(f"{CATEGORIES}add/", form | {"name": "chess"}).text


def test_dragging_a_category_takes_its_documents_along(desk, editor):
    move = {"node": desk.category("Sport").pk, "target": desk.category("Economy").pk}
    assert editor.post(f"{CATEGORIES}move/", move | {"relation": "child"}).status_code == 200
    assert len(desk.search("category:Economy")) == 4


def test_an_editor_sees_and_touches_only_their_own_corpus(desk, editor):
    other = Desk("other")
    other.load([{"title": "A", "categories": ["Secret/Plans"]}])
    secret = other.category("Secret").pk
    for address in ("", "add/", f"children/{secret}/", f"{secret}/change/", "?q=Plans"):
        html = editor.get(CATEGORIES + address, follow=True).text
        assert "Secret" not in html and ">Plans<" not in html
    move = {"node": desk.category("Sport").pk, "target": secret, "relation": "child"}
    assert editor.post(f"{CATEGORIES}move/", move).status_code == 404
    assert editor.get(f"/admin/corpus/corpus/{desk.corpus.pk}/change/").status_code == 403
    assert editor.get("/admin/accounts/user/").status_code == 403


def test_a_reader_is_kept_out(desk, client):
    client.force_login(desk.member(Role.READER))
    assert client.get(CATEGORIES, follow=True).status_code == 403


def test_an_administrator_edits_words_and_members(desk, client, admin_user):
    desk.load(overnight())
    client.force_login(desk.member(Role.ADMINISTRATOR))
    form = {"name": "main", "kind": "stream", "time_zone": "UTC", "synonyms": "comet, meteor"}
    members = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 0, "0-user": admin_user.pk, "0-role": Role.READER}
    form |= {f"memberships-{key}": value for key, value in members.items()}
    assert client.post(f"/admin/corpus/corpus/{desk.corpus.pk}/change/", form).status_code == 302
    assert desk.corpus.jobs.filter(state="waiting").exists()
    assert desk.corpus.memberships.count() == 2


def test_removing_a_corpus_leaves_nothing_of_it(desk, admin_client):
    desk.load(overnight() + labelled())
    desk.train()
    admin_client.post(f"/admin/corpus/corpus/{desk.corpus.pk}/delete/", {"post": "yes"})
    assert not (Corpus.objects.exists() or Document.objects.exists())
    assert not Index(desk.corpus).folder.exists()


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes" in capsys.readouterr().out
