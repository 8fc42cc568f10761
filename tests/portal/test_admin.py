import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from catalog.corpus.models import Corpus, Document, Role
from catalog.search.index import Index
from catalog.taxonomy.tree import Tree
from portal.accounts.models import User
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
    confirmed = {"name": "Money", "confirmed": "yes"}
    editor.post(f"{CATEGORIES}{desk.category('Economy/Finance').pk}/change/", confirmed)
    assert paths(desk) == ["Economy", "Sport", "Sport/Chess", "Money"]
    assert "there already" in editor.post(f"{CATEGORIES}add/", form | {"name": "chess"}).text


def test_dragging_a_category_takes_its_documents_along(desk, editor):
    move = {"node": desk.category("Sport").pk, "target": desk.category("Economy").pk}
    assert editor.post(f"{CATEGORIES}move/", move | {"relation": "child"}).status_code == 200
    preview = editor.get(CATEGORIES, follow=True)
    assert "Sport → Economy/Sport" in preview.text and len(desk.search("category:Economy")) == 2
    editor.post(preview.redirect_chain[-1][0], {"confirmed": "yes"})
    assert len(desk.search("category:Economy")) == 4


def test_dragging_among_siblings_reorders_them_at_once(desk, editor):
    move = {"node": desk.category("Sport").pk, "target": desk.category("Economy").pk}
    editor.post(f"{CATEGORIES}move/", move | {"relation": "sibling"})
    assert paths(desk) == ["Sport", "Economy", "Economy/Finance"]
    assert editor.get(CATEGORIES).status_code == 200


def test_a_category_moves_a_step_without_dragging(desk, editor):
    page = f"{CATEGORIES}{desk.category('Sport').pk}/change/"
    for label, order in ("Move up", ["Sport", "Economy"]), ("Move down", ["Economy", "Sport"]):
        [(shown, address)] = editor.get(page).context["steps"]
        editor.post(address, {"confirmed": ""})
        assert shown == label and [one for one in paths(desk) if "/" not in one] == order


def test_a_rename_shows_what_it_touches_and_waits(desk, editor):
    address = f"{CATEGORIES}{desk.category('Economy').pk}/change/"
    effects = editor.post(address, {"name": "Business"}).context["effects"]
    assert (effects.renamed, effects.carried) == ([("Economy", "Business")], 1)
    assert effects.documents == effects.labels == 2
    assert "Economy" in paths(desk)


def test_names_and_synonyms_are_saved_and_find_the_category(desk, editor):
    address = f"{CATEGORIES}{desk.category('Sport').pk}/change/"
    form = {
        "name": "Sport",
        "names": "ko: 체육\nzh_hans: 体育",
        "synonyms": "athletics",
        "code": "07",
    }
    assert editor.post(address, form).status_code == 302
    assert desk.category("07").wording == "Sport\n체육\n体育\nathletics"
    assert "zh-Hans: 体育" in editor.get(address).text
    assert ">Sport<" in editor.get(CATEGORIES, {"q": "체육"}).text
    editor.post(address, form | {"see_also": "finance"})
    assert desk.category("07").see_also == [desk.category("Economy/Finance").pk]
    assert "no category “Chess”" in editor.post(address, form | {"see_also": "Chess"}).text
    assert "a colon and a name" in editor.post(address, form | {"names": "체육"}).text


def test_a_merged_category_leaves_the_list_and_its_page_redirects(desk, editor):
    sport, economy = desk.category("Sport").pk, desk.category("Economy").pk
    address = f"{CATEGORIES}{sport}/merge/"
    assert "Sport → Economy" in editor.post(address, {"target": economy}).text
    editor.post(address, {"target": economy, "confirmed": "yes"})
    assert ">Sport<" not in editor.get(CATEGORIES).text
    moved = editor.get(f"/c/main/categories/{sport}/?language=en")
    assert moved.url == f"/c/main/categories/{economy}/?language=en"


def test_an_upload_is_previewed_imported_and_exported(desk, editor):
    file = SimpleUploadedFile("tree.csv", b"code,name,parent\n0400,Arts,\n0401,Film,0999\n")
    preview = editor.post(f"{CATEGORIES}files/", {"corpus": desk.corpus.pk, "file": file})
    assert "0999" in preview.text and "Arts" not in paths(desk)
    editor.post(f"{CATEGORIES}files/", dict(preview.context["fields"], confirmed="yes"))
    assert b"Film,0401" in editor.get(f"{CATEGORIES}export/main/csv/").getvalue()
    file = SimpleUploadedFile("tree.xlsx", b"not a workbook")
    refusal = editor.post(f"{CATEGORIES}files/", {"corpus": desk.corpus.pk, "file": file})
    assert "tree.xlsx: it is not a workbook" in refusal.text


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
    assert editor.get(f"{CATEGORIES}export/other/csv/").status_code == 404
    assert editor.get(f"{CATEGORIES}{secret}/merge/").status_code == 404
    upload = {"corpus": other.corpus.pk, "file": SimpleUploadedFile("a.csv", b"path\nA")}
    editor.post(f"{CATEGORIES}files/", upload | {"confirmed": "yes"})
    assert not other.category("A")
    assert editor.get("/admin/accounts/user/").status_code == 403


def test_a_reader_is_kept_out(desk, client):
    client.force_login(desk.member(Role.READER))
    assert client.get(CATEGORIES, follow=True).status_code == 403


def test_an_administrator_edits_the_words_and_stays_on_the_settings(desk, client):
    desk.load(overnight())
    client.force_login(desk.member(Role.ADMINISTRATOR))
    form = {
        "name": "main",
        "kind": "stream",
        "breadth": 0,
        "detector": "adaptive",
        "threshold": 0.2,
        "retention": 0,
        "time_zone": "UTC",
        "synonyms": "comet, meteor",
    }
    address = f"/admin/corpus/corpus/{desk.corpus.pk}/change/"
    assert "Nothing was saved" in client.post(address, form).text
    assert client.post(address, form | {"labelling": "auto"}).url == address
    assert desk.corpus.jobs.filter(state="waiting").exists()


def test_a_site_administrator_makes_a_user_and_sets_their_password(admin_client):
    password = dict.fromkeys(["password1", "password2"], "a long pass phrase")
    admin_client.post("/admin/accounts/user/add/", {"username": "joon"} | password)
    address = f"/admin/accounts/user/{User.objects.get(username='joon').pk}/"
    admin_client.post(f"{address}password/", dict.fromkeys(password, "another pass phrase"))
    admin_client.post(f"{address}change/", {"username": "joon", "email": "joon@example.org"})
    user = User.objects.get(email="joon@example.org")
    assert user.check_password("another pass phrase") and not user.is_active
    assert "Switched off" in admin_client.get("/admin/accounts/user/", {"q": "joo"}).text


def test_the_last_site_administrator_cannot_lock_themselves_out(admin_client, admin_user):
    address = f"/admin/accounts/user/{admin_user.pk}/"
    for kept in "is_active", "is_superuser":
        refusal = admin_client.post(f"{address}change/", {"username": "admin", kept: "on"})
        assert "someone else an administrator" in refusal.text
    assert admin_client.post(f"{address}delete/", {"post": "yes"}).status_code == 403
    User.objects.create_superuser("root")
    admin_client.post(f"{address}delete/", {"post": "yes"})
    assert User.objects.get().username == "root"


def test_a_namesake_from_before_names_ignored_case_can_be_switched_off(admin_client):
    kim, _ = User.objects.bulk_create(User(username=name) for name in ("kim", "Kim"))
    admin_client.post(f"/admin/accounts/user/{kim.pk}/change/", {"username": "kim"})
    assert not User.objects.get(pk=kim.pk).is_active


def test_deleting_leads_back_to_what_is_left(desk, client):
    desk.load(labelled(2))
    client.force_login(desk.member(Role.ADMINISTRATOR))
    gone = client.post(f"{CATEGORIES}{desk.category('Sport').pk}/delete/", {"post": "yes"})
    assert gone.url == f"{CATEGORIES}?corpus={desk.corpus.pk}"
    address = f"/admin/corpus/corpus/{desk.corpus.pk}/delete/"
    assert "Deleted “main”" in client.post(address, {"post": "yes"}, follow=True).text


def test_a_branch_with_odd_parameters_is_refused(desk, editor):
    assert editor.get(f"{CATEGORIES}children/{desk.category('Economy').pk}/?a=1").status_code == 400


def test_the_admin_has_no_password_form_beside_the_throttled_one(editor):
    assert editor.post("/admin/password_change/").status_code == 404


def test_removing_a_corpus_leaves_nothing_of_it(desk, admin_client):
    desk.load(overnight() + labelled())
    desk.train()
    admin_client.post(f"/admin/corpus/corpus/{desk.corpus.pk}/delete/", {"post": "yes"})
    assert not (Corpus.objects.exists() or Document.objects.exists())
    assert not Index(desk.corpus).folder.exists()


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes" in capsys.readouterr().out
