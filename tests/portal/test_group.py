import pytest
from django.core.management import CommandError
from django.urls import reverse

from catalog.corpus.models import Corpus, Role
from tests.engine.test_results import JAGUARS

RESULTS = [{"id": f"r{at}", "title": title} for at, title in enumerate(JAGUARS)]


@pytest.fixture
def group(run):
    return lambda *rows: run("group", rows)


@pytest.fixture
def search(desk, client):
    desk.load(RESULTS)
    client.force_login(desk.member(Role.READER))
    return lambda address: client.get(reverse("search", args=[desk.corpus.name]) + address)


def test_any_engines_results_are_grouped_and_nothing_is_stored(group):
    full, empty = group({"id": 7, "query": "jaguar", "results": RESULTS}, {"results": []})
    assert full == {
        "id": 7,
        "groups": [
            {"label": "Jaguar sports cars", "results": ["r0", "r2", "r5"]},
            {"label": "Rain forest", "results": ["r1", "r4"]},
        ],
    }
    assert empty == {"id": 2, "groups": []} and not Corpus.objects.exists()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"query": "jaguar"}, 'needs "results"'),
        ({"query": 5, "results": []}, '"query" must be a string'),
        ({"results": [{}, "jaguar"]}, "result 2 must be an object"),
        ({"results": [{"title": ["jaguar"]}]}, "result 1 must be strings"),
        ({"results": [{}] * 5001}, "more than 5,000 results"),
    ],
)
def test_a_bad_list_is_refused_with_its_line_and_the_cause(group, row, cause):
    with pytest.raises(CommandError, match=f"in.jsonl, line 2: .*{cause}"):
        group({"results": RESULTS}, row)


def test_a_reader_narrows_a_search_to_a_group_and_widens_it_again(desk, search):
    page = search("?q=jaguar")
    cars, forest = page.context["grouped"].options
    assert (cars.count, forest.count) == (3, 2) and ">Rain forest</a>" in page.text

    narrowed = search(forest.address).context
    assert {card.id for card in narrowed["cards"]} == {desk.document(k).pk for k in ("r1", "r4")}
    chosen = narrowed["grouped"].options[1]
    assert chosen.is_chosen and len(search(chosen.address).context["cards"]) == len(RESULTS)


def test_an_old_address_with_a_group_that_is_gone_shows_all_results(search):
    assert len(search("?q=jaguar&group=Guitars").context["cards"]) == len(RESULTS)
