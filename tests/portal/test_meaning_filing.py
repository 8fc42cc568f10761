import pytest
from django.urls import reverse

from catalog.corpus.models import Role
from catalog.filing import versions
from catalog.filing.models import Policy, published
from catalog.filing.moves import moves
from catalog.filing.trying import file_text
from catalog.meaning import embedding
from catalog.meaning.models import Embedding
from catalog.taxonomy.models import Label
from catalog.taxonomy.tree import Tree
from engine.text.tokens import Text
from portal.management.verb import check
from tests.news import item

LABELLED = {
    "Football": [
        "The striker scored twice and his team won the cup final.",
        "The goalkeeper saved a penalty in the last minute of the match.",
        "The club sacked its coach after five defeats in the league.",
        "Fans filled the stadium for the football derby, which ended in a draw.",
        "A late goal sent the national team through to the World Cup.",
    ],
    "Banking": [
        "The central bank raised interest rates to fight inflation.",
        "Lenders are making mortgages dearer for borrowers.",
        "The bank reported a loss on bad loans.",
        "Savers withdrew their deposits as the bank neared collapse.",
        "Interest on loans and savings accounts fell again this month.",
    ],
}
OTHERS = {
    "goal-ko": "공격수가 후반에 결승골을 넣어 팀이 축구 경기에서 이겼다.",
    "rate-ru": "Центральный банк снизил процентную ставку по кредитам.",
    "loan-zh": "银行提高了住房贷款的利率。",
    "soup-ru": "Сварите картофель с луком и добавьте в суп сливки.",
}
EXPECTED = {"goal-ko": ["Football"], "rate-ru": ["Banking"], "loan-zh": ["Banking"], "soup-ru": []}


@pytest.fixture
def labelled(polyglot):
    rows = [
        item(f"{name}-{at}", "", text, categories=[name])
        for name, texts in LABELLED.items()
        for at, text in enumerate(texts)
    ]
    polyglot.load([*rows, *(item(key, "", text) for key, text in OTHERS.items())])
    return polyglot


def train(desk, *publish, **options):
    check(desk.train(*publish, **options))
    desk.advance()


def filings(desk):
    rows = desk.export()
    return {key: rows[key]["filed"] for key in OTHERS}


def page(client, desk, name, *arguments):
    client.force_login(desk.member(Role.EDITOR))
    return client.get(reverse(name, args=[desk.corpus.name, *arguments]))


def test_english_labels_file_other_languages_and_the_pages_say_why(labelled, client):
    train(labelled)
    assert filings(labelled) == EXPECTED

    why = page(client, labelled, "why", labelled.document("rate-ru").pk)
    assert "Meaning alone decided" in why.text
    assert any(text in why.text for text in LABELLED["Banking"])
    assert "Words for it" not in why.text
    assert "too unlike" in page(client, labelled, "why", labelled.document("soup-ru").pk).text
    own = page(client, labelled, "why", labelled.document("Banking-0").pk)
    assert "Meaning counted for" in own.text
    assert own.context["why"].nearest.key in {f"Banking-{at}" for at in range(1, 5)}
    assert "it decides alone" in page(client, labelled, "model", 1).text
    targets = page(client, labelled, "policy", labelled.category("Banking").pk).context["targets"]
    assert targets[0].filed == 2


def test_a_text_is_filed_by_its_own_meaning_under_the_policies_and_is_not_stored(labelled):
    train(labelled)
    banking = labelled.category("Banking").pk

    def tried():
        found = file_text(Tree(labelled.corpus), Text("", "은행이 대출 금리를 올렸다."))[1]
        return [one.filed for one in found if one.category == banking]

    assert tried() == [True]
    assert Embedding.objects.count() == 14
    Policy.objects.create(category_id=banking, mode=Policy.Mode.SUGGEST)
    assert tried() == [False]
    Policy.objects.update(mode=Policy.Mode.MANUAL)
    assert tried() == []


@pytest.mark.parametrize("options", [{"method": "knn"}, {"preset": "textbook"}])
def test_other_methods_keep_to_words_and_a_draft_shows_what_meaning_moves(labelled, options):
    train(labelled, **options)
    assert not any(filings(labelled).values())
    train(labelled, "never")
    moved = moves(labelled.corpus.trained_models.get(version=2), Tree(labelled.corpus))
    assert set(moved.documents) == {labelled.document(key).pk for key in OTHERS if EXPECTED[key]}


def test_names_alone_suggest_across_languages_and_file_nothing(labelled):
    Label.objects.all().delete()
    labelled.corpus.documents.update(is_complete=False)
    train(labelled)
    rows = labelled.export()
    for key in ("goal-ko", "rate-ru", "loan-zh"):
        assert [rows[key]["suggested"][0]["category"]] == EXPECTED[key]
    assert not any(filings(labelled).values())


def test_what_meaning_taught_is_set_aside_under_another_model_or_when_it_is_off(labelled, settings):
    Embedding.objects.filter(document__key="Banking-0").delete()
    train(labelled)
    model, name = published(labelled.corpus), settings.MEANING_MODEL
    assert versions.load(model).meaning_model == name
    settings.MEANING_MODEL = "another"
    assert versions.load(model).meaning_model is None
    settings.MEANING_MODEL = name
    embedding.switch(labelled.corpus, False)
    train(labelled, "unless worse")
    assert published(labelled.corpus).version == 2
    assert not any(filings(labelled).values())
