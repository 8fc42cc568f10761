from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F

from catalog.corpus.models import Role
from catalog.filing import thesaurus, training, versions
from catalog.filing.models import published
from catalog.jobs.running import finish, run
from catalog.taxonomy.tree import Tree
from portal import pipeline
from portal.changes import undo
from tests.browsing import address, get
from tests.news import FINANCE, SPORT, about, labelled
from tests.remembered import remembered

FIN = "Economy/Finance"


@remembered
def teach(desk):
    desk.load([*labelled(20), {"id": "money", "text": about(FINANCE, 100)}])
    desk.train()


@pytest.fixture
def editor(desk, client):
    teach(desk)
    client.force_login(desk.member(Role.EDITOR))
    return client


def filed(desk, key="money"):
    desk.advance()
    return desk.export()[key]["filed"]


def test_an_editor_sees_what_would_move_then_publishes_and_restores(desk, editor):
    desk.load([row | {"categories": ["Money"]} for row in labelled(20) if row["id"][0] == "f"])
    editor.post(address("models"), {"method": "rocchio"})
    assert finish(desk.corpus.jobs.latest("pk")).result["published"] is False
    preview = get(editor, "model", 2).text
    assert "1 of 1 documents" in preview and f"{FIN} → <strong>Money" in preview
    assert filed(desk) == [FIN]
    editor.post(address("publish", 2))
    assert filed(desk) == ["Money"]
    editor.post(address("publish", 1))
    assert filed(desk) == [FIN]
    undo.undo(desk.corpus.edits.latest("pk"))
    assert filed(desk) == ["Money"]


def test_automatic_training_holds_back_a_clearly_worse_model_but_not_an_equal_one(desk, editor):
    assert desk.train("unless worse").result["published"]
    wrong = [
        {"id": at, "text": about(FINANCE, 200 + at), "categories": ["Sport"]} for at in range(60)
    ]
    desk.load(wrong)
    assert not desk.train("unless worse").result["published"]
    assert published(desk.corpus).version == 2 and filed(desk) == [FIN]
    assert "Held back" in get(editor, "model", 3).text
    assert desk.train().result["published"]


def test_a_restored_version_stays_until_the_corpus_doubles_again(desk, editor):
    def is_due_after(seeds):
        desk.load([{"id": f"more-{seed}", "text": about(SPORT, seed)} for seed in seeds])
        desk.corpus.changes.update(created=F("created") - timedelta(minutes=1))
        return training.is_due(desk.corpus, last_tried=trained - timedelta(minutes=1))

    desk.load([{"id": f"more-{seed}", "text": about(SPORT, seed)} for seed in range(100, 150)])
    trained = desk.train(publish="unless worse").started
    editor.post(address("publish", 1))
    assert not is_due_after([150])
    assert is_due_after(range(200, 300))


def test_filing_goes_on_during_training(desk, editor):
    seen = []

    def arrive(job):
        if job.done and not seen:
            desk.load([{"id": "meanwhile", "text": about(SPORT, 100)}])
            seen.append((desk.export()["meanwhile"]["filed"], published(desk.corpus).version))

    run(pipeline.TRAIN.request(desk.corpus.pk, options={}).pk, arrive)
    assert seen == [(["Sport"], 1)] and published(desk.corpus).version == 2


def test_old_versions_are_pruned_but_never_the_published_one(desk, editor, monkeypatch):
    monkeypatch.setattr(versions, "KEPT", 1)
    for _ in range(3):
        desk.train("never")
    assert sorted(desk.corpus.trained_models.values_list("version", flat=True)) == [1, 4]
    assert desk.corpus.chunks.filter(name__endswith="/filer").count() == 2


def test_a_setting_that_does_not_fit_the_method_is_explained(desk, editor):
    page = editor.post(address("models"), {"method": "svm", "k": 3})
    assert page.status_code == 200 and "has no option k" in page.text


def test_an_uploaded_thesaurus_lets_an_unseen_word_file_a_document(desk, editor):
    rows = [f"{word};money" for word in [*FINANCE.split(), "Mortgages"]]
    rows += [f"{word};games" for word in SPORT.split()]
    file = SimpleUploadedFile("codes.csv", "\r\n".join(["word;code", *rows]).encode("utf-16"))
    editor.post(address("models"), {"method": "thesaurus", "thesaurus": file})
    assert thesaurus.of(desk.corpus)["mortgag"] == ["money"]
    desk.train(method="thesaurus")
    desk.load([{"id": "new", "text": "mortgage"}])
    assert desk.export()["new"]["suggested"][0]["category"] == FIN


def test_names_alone_give_suggestions_and_no_filings(desk):
    for name in ("Bank loans", "Team coach"):
        Tree(desk.corpus).ensure(name)
    desk.load([row | {"categories": []} for row in labelled(20)])
    assert desk.train().result["examples"] == 0
    found = desk.export()
    assert [found[key]["suggested"][0]["category"] for key in ("f-0", "s-0")] == [
        "Bank loans",
        "Team coach",
    ]
    assert not any(row["filed"] for row in found.values())
