import random
import re

import pytest
from django.urls import reverse

from catalog.corpus.models import Role
from catalog.filing.why import why
from catalog.taxonomy.tree import Tree
from portal.changes import categories, category_edits, filing, labelling, undo
from tests.news import FINANCE, SPORT, about, labelled
from tests.remembered import remembered

FIN = "Economy/Finance"


@remembered
def teach(desk):
    extra = [("apple", "Apple cuts R&D"), ("pineapple", "Pineapple exports fall")]
    desk.load([*labelled(), {"id": "money", "text": about(FINANCE, 100) + " lottery"}])
    desk.load([{"id": key, "title": title} for key, title in extra])
    desk.train()


@pytest.fixture
def trained(desk):
    teach(desk)
    return desk


def lay_down(desk, path, **values):
    edit = filing.set_policy(desk.member(Role.EDITOR), desk.category(path), **values)
    desk.advance()
    return edit


def verdicts(desk, key):
    row = desk.export()[key]
    return row["filed"], [one["category"] for one in row["suggested"]]


def reason(desk, key, path):
    return why(desk.document(key), Tree(desk.corpus), desk.category(path).pk)


def test_a_manual_only_category_is_never_assigned_again_without_retraining(trained):
    lay_down(trained, FIN, mode="manual", include="lottery")
    trained.load([{"id": "later", "text": about(FINANCE, 101)}])
    for key in ("money", "later"):
        filed, suggested = verdicts(trained, key)
        assert filed == [] and FIN not in suggested
    assert "manual only" in reason(trained, "later", FIN).machine


def test_a_suggest_only_category_is_suggested_and_the_change_can_be_undone(trained):
    edit = lay_down(trained, FIN, mode="suggest", include="apple")
    for key in ("money", "apple"):
        filed, suggested = verdicts(trained, key)
        assert (filed, suggested[0]) == ([], FIN)
    undo.undo(edit)
    trained.advance()
    assert verdicts(trained, "money")[0] == [FIN]


@pytest.mark.parametrize("rule", ["apple", '"R&D"'])
def test_a_rule_matches_alike_in_search_preview_and_the_worker(trained, client, rule):
    client.force_login(trained.member(Role.EDITOR))
    address = reverse("policy", args=["main", trained.category("Sport").pk])
    preview = client.post(address, {"mode": "automatic", "include": rule}).context["preview"]
    assert [card.id for card in preview["added_cards"]] == [trained.document("apple").pk]
    assert verdicts(trained, "apple")[0] == []
    client.post(address, {"mode": "automatic", "include": rule, "save": ""})
    trained.load([{"id": "later", "title": "Apple raises R&D"}])
    filed = [
        key
        for key, row in trained.export().items()
        if "Sport" in row["filed"] and not row["complete"]
    ]
    assert filed == sorted(trained.search(rule)) == ["apple", "later"]
    assert reason(trained, "later", "Sport").rule == rule


@pytest.mark.parametrize(
    ("rule", "cause"), [("(apple", "not closed"), ("category:Sport", "cannot use")]
)
def test_a_bad_rule_is_explained_and_not_saved(trained, client, rule, cause):
    client.force_login(trained.member(Role.EDITOR))
    address = reverse("policy", args=["main", trained.category("Sport").pk])
    assert cause in client.post(address, {"mode": "automatic", "exclude": rule, "save": ""}).text
    assert not trained.corpus.edits.exists()


def test_a_parents_exclude_rule_beats_the_model_and_rules_but_not_a_person(trained):
    lay_down(trained, FIN, include="lottery")
    lay_down(trained, "Economy", exclude="lottery")
    assert "money" not in trained.search("category:Economy")
    assert "exclude rule" in reason(trained, "money", FIN).machine
    labelling.label(
        trained.member(Role.EDITOR), trained.document("money"), trained.category(FIN), True
    )
    assert "money" in trained.search("category:Economy")


def test_in_a_single_label_corpus_a_rule_takes_the_models_place(trained):
    lay_down(trained, "Sport", include="lottery")
    assert verdicts(trained, "money")[0] == ["Sport"]
    assert "Another category" in reason(trained, "money", FIN).machine
    trained.corpus.labelling = "multi"
    trained.corpus.save()
    trained.train()
    assert verdicts(trained, "money")[0] == ["Sport", FIN]


def test_a_parents_rule_leaves_a_document_in_the_child_that_the_model_chose(trained):
    lay_down(trained, "Economy", include="lottery OR apple")
    assert [verdicts(trained, key)[0] for key in ("money", "apple")] == [[FIN], ["Economy"]]


def merge(desk, source, target):
    change = category_edits.merge(desk.category(source).pk, desk.category(target).pk)
    edit = categories.apply(desk.corpus, None, change)
    desk.advance()
    return edit


def test_a_merged_categorys_rules_lapse_and_its_model_speaks_for_the_target(trained):
    lay_down(trained, FIN, exclude="lottery", include="apple")
    merge(trained, FIN, "Sport")
    assert [verdicts(trained, key)[0] for key in ("money", "apple")] == [["Sport"], []]
    assert "is sure enough" in reason(trained, "money", "Sport").machine


def test_a_merge_turns_no_narrow_no_into_a_no_to_a_branch(trained):
    labelling.label(None, trained.document("money"), trained.category("Sport"), False)
    merge(trained, "Sport", "Economy")
    assert (trained.export()["money"]["rejected"], verdicts(trained, "money")[0]) == ([], [FIN])


def test_a_merge_is_not_undone_over_a_later_decision(trained):
    edit = merge(trained, FIN, "Sport")
    labelling.label(None, trained.document("f-0"), trained.category("Sport"), False)
    with pytest.raises(undo.CannotUndo):
        undo.undo(edit)
    assert trained.export()["f-0"]["rejected"] == ["Sport"]


def test_a_target_that_the_model_meets_easily_costs_no_filings(trained):
    trained.load([{"id": "weak", "text": "bank loan credit bond dividend profit, and a goal"}])
    assert verdicts(trained, "weak")[0] == [FIN]
    lay_down(trained, FIN, precision=80)
    assert verdicts(trained, "weak")[0] == [FIN]


def test_a_first_example_is_only_a_suggestion_while_other_categories_have_none(desk):
    desk.load([*labelled(1)[:1], {"id": "like", "text": about(FINANCE, 0), "rejected": ["Sport"]}])
    desk.train()
    assert verdicts(desk, "like") == ([], [FIN])


def test_where_a_document_has_one_category_a_second_yes_replaces_the_first(trained):
    trained.corpus.labelling = "single"
    trained.corpus.save()
    edit = labelling.label(None, trained.document("f-0"), trained.category("Sport"), True)
    assert trained.export()["f-0"]["categories"] == ["Sport"]
    undo.undo(edit)
    assert trained.export()["f-0"]["categories"] == [FIN]


def test_a_textbook_models_scores_are_not_shown_as_percentages(trained, client):
    trained.train(method="knn", preset="textbook")
    client.force_login(trained.member(Role.EDITOR))
    for name in ("why", "document"):
        html = client.get(reverse(name, args=["main", trained.document("money").pk])).text
        assert "score" in html and "% sure" not in html


def test_rules_work_without_any_model(desk):
    desk.load(
        [
            {"id": 1, "title": "Apple cuts R&D", "rejected": ["Tech/Fruit"]},
            {"id": 2, "title": "Apple pie"},
        ]
    )
    lay_down(desk, "Tech", include="apple")
    lay_down(desk, "Tech/Fruit", include="pie")
    assert [verdicts(desk, key)[0] for key in (1, 2)] == [["Tech"], ["Tech/Fruit"]]


def test_a_precision_target_trades_filings_for_precision_and_says_what_is_left(desk, client):
    chance = random.Random(0)

    def row(key):
        share = chance.random()
        words = [
            chance.choice((FINANCE if chance.random() < share else SPORT).split())
            for _ in range(20)
        ]
        return {
            "id": key,
            "text": " ".join(words),
            "categories": [FIN if chance.random() < share else "Sport"],
        }

    examples, unseen = [row(at) for at in range(600)], [row(at) for at in range(600, 1000)]
    desk.load(examples + [one | {"categories": []} for one in unseen])
    desk.train()

    def outcomes():
        found = desk.export()
        return [one["categories"] == [FIN] for one in unseen if FIN in found[one["id"]]["filed"]]

    usual = outcomes()
    lay_down(desk, FIN, precision=88)
    strict = outcomes()
    assert 0 < len(strict) < len(usual)
    assert sum(strict) / len(strict) > max(0.8, sum(usual) / len(usual))
    client.force_login(desk.member(Role.EDITOR))
    targets = client.get(reverse("policy", args=["main", desk.category(FIN).pk])).context["targets"]
    (target,) = [target for target in targets if target.percent == 88]
    assert target.filed == len(strict) and target.left >= len(usual) - len(strict)


def test_why_shows_the_deciding_words_and_the_distance_to_the_threshold(trained, client):
    trained.load(
        [{"id": "mixed", "text": "bank loan dividend inflation credit bond, and one striker"}]
    )
    client.force_login(trained.member(Role.READER))
    address = reverse("why", args=["main", trained.document("mixed").pk])
    inside = client.get(address, {"category": trained.category("Economy").pk}).text
    assert "Why it is in Economy" in inside and "above the threshold" in inside
    assert re.search(f"<mark>({FINANCE.replace(' ', '|')})</mark>", inside)
    assert '<mark class="against">striker</mark>' in inside
    outside = client.get(address, {"category": trained.category("Sport").pk}).text
    assert "Why it is not in Sport" in outside and "below the threshold" in outside
    assert "<mark>striker</mark>" in outside


def test_an_editor_adopts_a_rule_that_a_tree_learned(desk, client):
    rows = [
        {"id": at, "text": f"report {at} {'cocoa' * (at % 2)}", "categories": ["AB"[at % 2]]}
        for at in range(20)
    ]
    desk.load(rows)
    desk.train(method="c45")
    client.force_login(desk.member(Role.EDITOR))
    address = reverse("policy", args=["main", desk.category("B").pk])
    (rule,) = client.get(address).context["learned"]
    page = client.post(address, {"mode": "automatic", "include": "", "adopt": rule.query})
    assert "cocoa" in rule.query and page.context["preview"]["agreeing"] == 10
