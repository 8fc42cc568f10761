import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from catalog.corpus.models import Role
from tests.news import item, json_lines, labelled, overnight

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def page(desk, client):
    desk.load([*overnight(), *labelled(), item("rest", "A day off", "The dockers rested.")])
    client.force_login(desk.member(Role.READER))

    def page(name, **query):
        response = client.get(reverse(name, args=["main"], query=query))
        assert response.status_code == 200 and MARKUP not in response.text
        return response

    return page


def listed(response):
    return [card.id for card in response.context["cards"]]


def test_a_related_word_narrows_or_widens_the_search(page):
    found = page("search", q="goal OR coach")
    word, total = found.context["related"][0], found.context["total"]
    assert word["narrower"] == f"(goal OR coach) {word['word']}"
    assert 0 < page("search", q=word["narrower"]).context["total"] <= total
    assert page("search", q=word["wider"]).context["total"] >= total
    assert "/terms/?q=coach" in found.text and "/clusters/new/?q=goal+OR+coach" in found.text


def test_a_filter_shows_no_count_but_that_of_the_list_it_leads_to(page, desk, client):
    desk.load([item(kind, kind, kind, categories=[f"Goods/{kind}"]) for kind in ("Tea", "Tin")])
    found = page("search", category=desk.category("Goods/Tea").pk)
    goods, tea = dict(found.context["facets"])["Category"]
    assert (goods.count, tea.count) == (None, 1)
    assert client.get(found.request["PATH_INFO"] + goods.address).context["total"] == 2


def test_an_expanded_search_says_what_it_added(page):
    plain, found = page("search", q="halvern"), page("search", q="halvern", expand="on")
    assert "Added for halvern: " in found.text and set(listed(found)) >= set(listed(plain))
    assert "No related words" in page("search", q="comet", expand="on").text


def test_the_page_and_the_command_rank_alike_and_a_bad_choice_is_named(page, desk, capsys):
    orders = set()
    for ranking in ("feedback", "bm25", "nnn.ntn", "combsum:tfidf,lnc.ltc"):
        call_command("search", "goal OR bank", "--rank", ranking, "--limit", "20")
        keys = json.loads(capsys.readouterr().out)["results"]
        assert listed(page("search", q="goal OR bank", rank=ranking)) == [
            desk.document(key).pk for key in keys
        ]
        orders.add(tuple(keys))
    assert len(orders) == 4
    found = page("search", q="goal", rank=MARKUP, measure="\0")
    assert "is no ranking" in found.text and listed(found) == listed(page("search", q="goal"))


def test_choosing_a_group_lists_its_results(page):
    option = page("search", q="goal OR bank").context["grouped"].options[0]
    assert len(listed(page("search", q="goal OR bank", group=option.name))) == option.count


def test_a_term_page_has_figures_or_says_what_to_do(page, desk):
    found = page("term", q="dockers", measure="mutual-information")
    assert found.context["figures"].df == page("search", q="dockers").context["total"]
    assert "Documents a day" in found.text and found.context["related"]
    assert "No document has it" in page("term", q=f'"{MARKUP}"').text
    for text in ("", "two words", '"', "-", "\0", "title:x"):
        assert "figures" not in page("term", q=text).context


def test_rankings_are_compared_on_judged_queries_and_nothing_is_stored(desk, tmp_path, capsys):
    file, queries = tmp_path / "news.jsonl", tmp_path / "news.queries.jsonl"
    file.write_bytes(json_lines(overnight()))
    with pytest.raises(CommandError, match="--queries"):
        call_command("evaluate", "search", file)
    judged = [("comet", ["comet"]), ("dockers", ["strike", "more", "lost", "gone"]), ("port", [])]
    queries.write_bytes(json_lines({"query": q, "relevant": ids} for q, ids in judged))
    call_command("evaluate", "search", file, "--compare", "bm25", "lnc.ltc,tfidf")
    found = json.loads(capsys.readouterr().out)
    assert (found["queries"], found["recall"], found["map"], found["p10"]) == (2, 0.75, 0.75, 0.15)
    assert list(found["rankings"]) == ["feedback", "bm25", "rrf:lnc.ltc,tfidf"]
    assert not desk.corpus.documents.exists()
