import pytest

from catalog.corpus.models import Role
from tests.news import overnight

LISTS = ["search/", "topics/", "topics/new/", "events/"]


@pytest.mark.parametrize("address", ["", "clusters/", "review/", *LISTS])
def test_a_new_corpus_asks_its_editor_for_documents(desk, client, address):
    client.force_login(desk.member(Role.EDITOR))
    page = client.get(f"/c/main/{address}").text
    assert "Upload a file" in page and "Export this list" not in page


@pytest.mark.parametrize(
    ("address", "advice"),
    [
        ("categories/", "Add a category"),
        ("profiles/", "Make a profile"),
        ("jobs/", "Upload a file"),
        ("history/", "correct a document"),
        ("members/", "Invite a colleague."),
    ],
)
def test_an_empty_page_says_what_to_do(desk, admin_client, address, advice):
    assert advice in admin_client.get(f"/c/main/{address}").text


@pytest.mark.parametrize("address", LISTS)
def test_a_list_narrowed_to_nothing_offers_the_way_back(desk, admin_client, address):
    desk.load(overnight())
    page = admin_client.get(f"/c/main/{address}", {"source": "Nobody"}).text
    assert f'<a href="/c/main/{address}">Take them back' in page and "Upload a file" not in page
